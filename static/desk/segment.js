// Step 3: the boxes over the page. Merging and splitting them, and areas to read or skip.

import { count, fill, h, notice, svg } from "../lib/dom.js";
import { button } from "../lib/feedback.js";
import { keyList, onKeys } from "../read/keys.js";
import { centre, nearest, padded, rect, viewer } from "../read/viewer.js";
import { areaList, areaShapes, between, drag } from "./areas.js";
import { onceShown, onward } from "./parts.js";

const TOOLS = { select: "Select", cut: "Cut", read: "Read area", skip: "Skip area" };
const HINTS = {
  select: "Choose the boxes of a broken letter and merge them, or split a box that holds two.",
  cut: "Click in a box where it should be cut in two.",
  read: "Drag around what is to be read. Areas are read in order, and the rest is left out.",
  skip: "Drag around a picture, a stain or a margin to leave it out.",
};

export async function segmentStep(project, signal, place) {
  const { id } = project.page;
  const segmented = () => project.catchUp("segment", () => project.page.segmented, signal);
  const [src] = await Promise.all([project.picture(project.page, "scan", signal), segmented()]);
  const view = viewer(h("img", { src, alt: "The page", draggable: "false" }), project.page);
  const [outlines, areas, marks, band] = [svg("path.boxes"), svg("g"), svg("g"), svg("g")];
  const [hint, tally, listed] = [h("p.muted"), h("span.muted", { role: "status" }), h(".stack.tight")];
  let [boxes, chosen, tool] = [[], [], "select"];

  async function load(ids = []) {
    ({ boxes } = await project.call("GET", `/pages/${id}/boxes`));
    outlines.setAttribute("d", boxes.map(({ box: [x, y, w, h] }) => `M${x} ${y}h${w}v${h}h${-w}z`).join(""));
    tally.textContent = count(boxes.length, "box", "boxes");
    fill(areas, areaShapes(project.page));
    fill(
      listed,
      project.page.error && notice("error", project.page.error),
      areaList(project.page.areas, setAreas),
    );
    choose(boxes.filter((glyph) => ids.includes(glyph.id)));
  }

  function choose(glyphs) {
    chosen = [...new Set(glyphs.filter(Boolean))];
    fill(
      marks,
      chosen.map(({ box }) => rect("chosen", box)),
    );
    [merging.disabled, splitting.disabled] = [chosen.length < 2, chosen.length !== 1];
    if (chosen.length) view.reveal(chosen.at(-1).box);
  }

  /** `change` resolves to the boxes to choose. After a refusal too, the page is shown as it really is. */
  const changing = (change) =>
    project.inTurn(async () => {
      let made;
      try {
        made = await change();
      } finally {
        await project.reload();
        await segmented();
        await load(made);
        view.frame.focus({ preventScroll: true });
      }
    });
  const reshape = (how, json) =>
    changing(async () => {
      const back = { page: id, at: centre(chosen[0].box).join() };
      return (await project.act("POST", `/boxes/${how}`, { json }, back)).glyphs;
    });
  const merge = () => chosen.length > 1 && reshape("merge", { glyphs: chosen.map((glyph) => glyph.id) });
  const split = (x) => chosen.length === 1 && reshape("split", { glyph: chosen[0].id, x });
  const setAreas = (areas) =>
    changing(async () => {
      await project.call("PUT", `/pages/${id}/areas`, { json: { areas, revision: project.page.revision } });
      return [];
    });
  const addArea = (kind, box) => setAreas([...project.page.areas, { kind, box }]);

  function areaAroundChosen(kind) {
    const corners = chosen
      .map(({ box }) => padded(box, 3))
      .flatMap(([x, y, w, h]) => [
        [x, y],
        [x + w, y + h],
      ]);
    return chosen.length && addArea(kind, between(corners, project.page));
  }

  function move(across, down, extend) {
    const from = chosen.at(-1);
    const beyond = boxes.filter(({ line }) => from && down * (line - from.line) > 0);
    const line = beyond.at(down > 0 ? 0 : -1)?.line;
    const next = across
      ? boxes[boxes.indexOf(from) + across]
      : from &&
        nearest(
          beyond.filter((each) => each.line === line),
          centre(from.box),
        );
    if (!from || next)
      choose([...(extend ? chosen.filter((glyph) => glyph !== next) : []), next ?? boxes[0]]);
  }

  drag(view, band, {
    click(point, event) {
      const glyph = nearest(boxes, point);
      if (!glyph) return;
      const adding = tool === "select" && (event.shiftKey || event.pointerType === "touch");
      if (adding && chosen.includes(glyph)) return choose(chosen.filter((other) => other !== glyph));
      choose([...(adding ? chosen.filter(({ line }) => line === glyph.line) : []), glyph]);
      return tool === "cut" && split(point[0]);
    },
    box([x, y, width, height]) {
      if (tool === "read" || tool === "skip") return addArea(tool, [x, y, width, height]);
      const within = ([cx, cy]) => cx >= x && cx <= x + width && cy >= y && cy <= y + height;
      choose(boxes.filter(({ box }) => within(centre(box))));
    },
  });

  const tools = Object.entries(TOOLS).map(([value, text]) =>
    h("button", { value, onclick: () => pick(value) }, text),
  );
  function pick(value) {
    tool = view.frame.dataset.tool = value;
    hint.textContent = HINTS[tool];
    for (const each of tools) each.ariaPressed = String(each.value === tool);
  }

  const [merging, splitting] = [button("", "Merge", merge), button("", "Split", () => split())];
  const arrows = Object.entries({ Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] }).flatMap(
    ([key, way]) => [
      [`Arrow${key}`, () => move(...way, false)],
      [`Shift+Arrow${key}`, () => move(...way, true)],
    ],
  );
  const letters = {
    M: merge,
    S: () => split(),
    R: () => areaAroundChosen("read"),
    X: () => areaAroundChosen("skip"),
  };
  onKeys(
    document,
    { ...Object.fromEntries(arrows), ...letters, Escape: () => choose([]), "Ctrl+Z": project.undo },
    signal,
  );
  view.layer.append(areas, outlines, marks, band);
  view.frame.dataset.focus = "";
  pick(tool);
  await load();
  if (place.at) onceShown(() => choose([nearest(boxes, place.at.split(",").map(Number))]), signal);

  const panel = h(
    ".card.stack",
    h(".row.spread", h("h2", "Boxes"), tally),
    h(".tools", { role: "group", "aria-label": "Tool" }, tools),
    h(".row", merging, splitting, button("quiet", "Undo", project.undo)),
    hint,
    listed,
    keyList({
      "← ↑ → ↓": "Choose a box; with Shift, more",
      M: "Merge",
      S: "Split",
      "R X": "Read or skip around the chosen",
      "Ctrl+Z": "Undo",
      "+ − 0": "Zoom",
    }),
  );
  return [
    h(".row.spread", project.pager(signal), onward(project, "label", "Label")),
    h(".bench", view.element, panel),
  ];
}
