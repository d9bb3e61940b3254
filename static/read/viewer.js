// A scan that can be zoomed, with an SVG over it in the scan's own pixels.

import { h, svg } from "../lib/dom.js";

const ZOOM_STEP = 1.4;
const MOST_ZOOM = 16; // times the width of the frame

export const rect = (classes, [x, y, width, height]) => svg(`rect.${classes}`, { x, y, width, height });
export const centre = ([x, y, width, height]) => [x + width / 2, y + height / 2];
export const padded = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];

/** The one among `items` whose `box` is nearest to a point. */
export function nearest(items, [px, py]) {
  const distance = ({ box: [x, y, width, height] }) =>
    Math.hypot(Math.max(x - px, 0, px - x - width), Math.max(y - py, 0, py - y - height));
  return items.reduce((best, item) => (best && distance(best) <= distance(item) ? best : item), undefined);
}

/** `picture` is an image or a canvas. */
export function viewer(picture, { width, height }) {
  let zoom = 1; // times the width of the frame
  const layer = svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
  const sheet = h(".sheet", { style: `aspect-ratio: ${width} / ${height}` }, picture, layer);
  const frame = h(".frame", { tabindex: 0, role: "group", "aria-label": "Scan" }, sheet);

  /** What is at the point (x, y) of the frame stays there. */
  function zoomTo(wanted, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const least = Math.min(1, (frame.clientHeight / frame.clientWidth) * (width / height) || 1);
    const before = zoom;
    zoom = Math.min(Math.max(wanted, least), MOST_ZOOM);
    const [left, top] = [frame.scrollLeft + x, frame.scrollTop + y];
    sheet.style.width = `${100 * zoom}%`;
    frame.scrollTo((left * zoom) / before - x, (top * zoom) / before - y);
  }

  const zooms = {
    "-": ["Zoom out", "−", () => zoomTo(zoom / ZOOM_STEP)],
    0: ["Fit the width", "Fit", () => zoomTo(1)],
    "+": ["Zoom in", "+", () => zoomTo(zoom * ZOOM_STEP)],
  };
  const buttons = ["-", "0", "+"].map((key) => {
    const [name, text, onclick] = zooms[key];
    return h(
      "button.small",
      { type: "button", "aria-label": name, title: `${name} (${key})`, onclick },
      text,
    );
  });
  frame.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) zooms[event.key === "=" ? "+" : event.key]?.[2]();
  });
  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // a pinch on a trackpad comes as this too
    event.preventDefault();
    const { left, top } = frame.getBoundingClientRect();
    zoomTo(zoom * ZOOM_STEP ** -Math.max(-1, Math.min(event.deltaY / 40, 1)), event.x - left, event.y - top);
  });

  return {
    element: h(".viewer", frame, h(".zooms", buttons)),
    frame,
    layer,
    /** Where a pointer event is on the scan. */
    point(event) {
      const { left, top, width: shown } = sheet.getBoundingClientRect();
      const within = (value, most) => Math.round(Math.min(Math.max((value * width) / shown, 0), most));
      return [within(event.clientX - left, width), within(event.clientY - top, height)];
    },
    /** Scroll to a box, unless it is well in view. */
    reveal(box) {
      const [x, y] = centre(box).map((value) => (value * sheet.clientWidth) / width);
      const scrolled = (at, now, size) => (Math.abs(at - now - size / 2) < 0.4 * size ? now : at - size / 2);
      const { scrollLeft, scrollTop, clientWidth, clientHeight } = frame;
      frame.scrollTo(scrolled(x, scrollLeft, clientWidth), scrolled(y, scrollTop, clientHeight));
    },
  };
}
