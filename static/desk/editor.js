// The line that is being corrected: its strip of the scan, over an input. The mark follows the caret.

import { fill, h, svg } from "../lib/dom.js";
import { centre, padded, rect } from "../read/viewer.js";
import { PLAIN_INPUT } from "./parts.js";

export function lineEditor(facing, scan, { width, height, angle }) {
  const input = h("input", { ...PLAIN_INPUT, "aria-label": "Line", enterkeyhint: "next" });
  const marks = svg("g");
  const level = svg("g", svg("image", { href: scan, width, height }), marks);
  const strip = svg("svg", { "aria-hidden": "true" }, level);
  const element = h(".editor", strip, input);

  const self = {
    input,
    glyph: null, // under the caret. It outlasts `close`, to find the place again.
    get isOpen() {
      return element.parentNode !== null;
    },
    get changed() {
      return self.isOpen && input.value !== self.glyph.line.typed;
    },
    open(glyph) {
      if (!glyph) return;
      if (element.parentNode !== glyph.line.element) glyph.line.element.append(element);
      input.value = glyph.line.typed;
      input.setSelectionRange(glyph.start, glyph.end);
      input.focus({ preventScroll: true });
      mark(glyph);
      // A browser does not scroll an input to a selection that a script made.
      input.scrollLeft = (input.scrollWidth * glyph.start) / input.value.length - input.clientWidth / 2;
    },
    close: () => element.remove(),
  };

  function mark(glyph) {
    self.glyph = glyph;
    const { line, word, box } = glyph;
    const heights = line.words.map((each) => each.box[3]).sort((one, other) => one - other);
    const tall = 1.7 * heights[Math.floor(0.8 * heights.length)];
    const [wide, [left, , length]] = [
      (tall * strip.clientWidth) / strip.clientHeight,
      padded(line.box, tall / 4),
    ];
    const x = Math.max(Math.min(centre(box)[0] - wide / 2, left + length - wide), left);
    strip.setAttribute("viewBox", [x, centre(line.words[word].box)[1] - tall / 2, wide, tall].join(" "));
    level.setAttribute("transform", `rotate(${-angle} ${centre(line.words[word].box).join(" ")})`);
    const doubts = line.glyphs.map((each) => each.doubtful && rect("doubt", padded(each.box, 2)));
    fill(marks, doubts, rect("chosen", padded(box, 2)));
    facing.mark(glyph);
  }

  function follow() {
    if (!self.isOpen || self.changed) return;
    const { glyphs } = self.glyph.line;
    const glyph = glyphs.find(({ end }) => end > input.selectionStart) ?? glyphs.at(-1);
    if (glyph !== self.glyph) mark(glyph);
  }
  for (const type of ["selectionchange", "keyup", "pointerup"]) input.addEventListener(type, follow);
  return self;
}
