// A page's text beside its scan. Pointing at a glyph on either side shows it on both.

import { empty, fill, h, svg } from "../lib/dom.js";
import { nearest, padded, rect, viewer } from "./viewer.js";

/** `scan` is a picture's URL. `onpick(glyph)` hears of a click, and by default moves the mark there. */
export function spread(page, scan, onpick) {
  const view = viewer(h("img", { src: scan, alt: `The scan of ${page.file}`, draggable: "false" }), page);
  const [doubts, marks] = [svg("g"), svg("g")];
  const text = h(".text", { tabindex: 0, role: "group", "aria-label": "Text" });
  view.layer.append(doubts, marks);

  const self = {
    element: h(".facing", view.element, text),
    text,
    /** Each has its `line`, the place of its `word`, and its `start` and `end` in the line's `typed`. */
    glyphs: [],
    lines: [],
    current: null,

    /** `checked` are the boxes of glyphs that the user has seen to. */
    show(shown, checked = []) {
      const known = new Set(checked.map(String));
      self.lines = shown.lines.map((line, number) => lineOf(line, number, shown.lines[number - 1], known));
      self.glyphs = self.lines.flatMap((line) => line.glyphs);
      self.current = null;
      text.style.setProperty("--characters", Math.max(1, ...self.lines.map(({ typed }) => typed.length)));
      const nothing = empty("No text", shown.error ?? "None was found on this page.");
      fill(text, self.lines.length ? self.lines.map((line) => line.element) : nothing);
      fill(marks);
      fill(
        doubts,
        self.glyphs.map((glyph) => glyph.doubtful && rect("doubt", padded(glyph.box, 2))),
      );
    },

    mark(glyph) {
      self.current?.element.classList.remove("current");
      glyph.element.classList.add("current");
      self.current = glyph;
      fill(
        marks,
        rect("word", padded(glyph.line.words[glyph.word].box, 4)),
        rect("chosen", padded(glyph.box, 2)),
      );
      view.reveal(glyph.box);
      const { offsetTop, offsetHeight } = glyph.line.element;
      const room = text.clientHeight / 5;
      const least = offsetTop + offsetHeight + room - text.clientHeight;
      text.scrollTop = Math.min(Math.max(text.scrollTop, least), offsetTop - room);
    },

    /** The first doubtful glyph after the marked one, if there is one. */
    nextDoubtful: () =>
      self.glyphs.slice(self.glyphs.indexOf(self.current) + 1).find((glyph) => glyph.doubtful),
  };

  const pick = (glyph) => glyph && (onpick ?? self.mark)(glyph);
  view.layer.addEventListener("click", (event) => pick(nearest(self.glyphs, view.point(event))));
  text.addEventListener("click", (event) => {
    const line = self.lines.find(({ element }) => element.firstChild.contains(event.target));
    if (!line || String(getSelection())) return;
    const placed = line.glyphs.map((glyph) => {
      const { x, y, width, height } = glyph.element.getBoundingClientRect();
      return { glyph, box: [x, y, width, height] };
    });
    pick(nearest(placed, [event.x, event.y]).glyph);
  });
  self.show(page);
  return self;
}

function lineOf(read, number, before, checked) {
  const line = { ...read, number, typed: "", glyphs: [] };
  const words = read.words.map(({ glyphs }, word) => {
    if (word) line.typed += " ";
    const elements = glyphs.map((glyph) => {
      const kind = glyph.doubtful ? "mark" : checked.has(String(glyph.box)) ? "span.checked" : "span";
      const [start, element] = [line.typed.length, h(kind, glyph.text)];
      line.typed += glyph.text;
      line.glyphs.push({ ...glyph, line, word, start, end: line.typed.length, element });
      return element;
    });
    return [word > 0 && " ", elements];
  });
  const opens = before && before.paragraph !== read.paragraph;
  line.element = h(opens ? ".line.opens" : ".line", h("p", words));
  return line;
}
