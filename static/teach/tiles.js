// Samples as tiles: the original beside its 16x16. Only the tiles that come into view are made and loaded.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";

const AT_A_TIME = 60;
const REMEMBERED = 2000; // pictures, so that a sheet which is drawn again does not flicker
const pictures = new Map();

/** A grid that calls `tile(item, index)` as the user scrolls towards each item. */
export function tiles(items, tile) {
  const [grid, end] = [h(".tiles"), h("div")];
  const more = () => {
    const start = grid.children.length;
    grid.append(...items.slice(start, start + AT_A_TIME).map((item, i) => tile(item, start + i)));
    if (grid.children.length < items.length) whenSeen(end, more);
  };
  more();
  return h("div", grid, end);
}

/** The two pictures of a sample. */
export function pair(model, file, tag = "div") {
  const [original, seen] = [h("img", { alt: "" }), h("img.pixels", { alt: "" })];
  const element = h(`${tag}.pair`, { title: file }, original, seen);
  whenSeen(element, async () => {
    try {
      const shown = await picture(model, file);
      original.src = shown.picture;
      if (shown.seen) seen.src = shown.seen;
    } catch (error) {
      element.title = error.message;
    }
  });
  return element;
}

async function picture(model, file) {
  const key = [model.name, model.trained?.version, file].join("\n");
  if (pictures.size > REMEMBERED) pictures.clear();
  if (!pictures.has(key))
    pictures.set(key, await api("GET", "admin/samples/picture", { query: { model: model.name, file } }));
  return pictures.get(key);
}

const waiting = new WeakMap();
const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target } of changes.filter((change) => change.isIntersecting)) {
      watcher.unobserve(target);
      waiting.get(target)();
    }
  },
  { rootMargin: "300px" },
);

function whenSeen(element, then) {
  waiting.set(element, then);
  watcher.observe(element);
}
