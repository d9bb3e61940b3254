// Dragging a box on a scan, and showing the areas that are to be read or skipped.

import { fill, h, svg } from "../lib/dom.js";
import { attempt, button } from "../lib/feedback.js";
import { rect } from "../read/viewer.js";

const SLIP = 6; // screen pixels that a click may move

/** The box around some points, within a page. */
export function between(points, { width, height } = { width: Infinity, height: Infinity }) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.max(Math.min(...xs), 0), Math.max(Math.min(...ys), 0)];
  return [left, top, Math.min(Math.max(...xs), width) - left, Math.min(Math.max(...ys), height) - top];
}

/** Calls `click(point, event)` or `box(box)` when the pointer is lifted. The box is drawn in `band`. */
export function drag({ layer, point }, band, { click, box }) {
  let start = null;
  const moved = (event) => Math.hypot(event.x - start.x, event.y - start.y) > SLIP;
  const stop = () => ((start = null), fill(band));
  layer.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    start = { x: event.x, y: event.y, point: point(event) };
    layer.setPointerCapture(event.pointerId);
  });
  layer.addEventListener("pointermove", (event) => {
    if (start && moved(event)) fill(band, rect("chosen", between([start.point, point(event)])));
  });
  layer.addEventListener("pointercancel", stop);
  const lift = (event) => {
    if (!start) return;
    const dragged = moved(event) && between([start.point, point(event)]);
    stop();
    return dragged ? box(dragged) : click(point(event), event);
  };
  layer.addEventListener("pointerup", attempt(lift));
}

export function areaShapes({ areas, width }) {
  const size = width / 45;
  return areas.map(({ kind, box }, at) => [
    rect(`area.to-${kind}`, box),
    svg(`text.to-${kind}`, { x: box[0] + size / 4, y: box[1] + size, "font-size": size }, at + 1),
  ]);
}

export const areaList = (areas, change) =>
  areas.map((area, at) => {
    const remove = button("quiet.small", "Remove", () => change(areas.filter((other) => other !== area)));
    remove.ariaLabel = `Remove area ${at + 1}`;
    const kind = area.kind === "read" ? h("span.badge.good", "Read") : h("span.badge.error", "Skip");
    return h(".row", kind, h("span.grow", `Area ${at + 1}`), remove);
  });
