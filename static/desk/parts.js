// Small parts that several steps show.

import { $, count, h, percent } from "../lib/dom.js";

// A phone must not make capitals or words of what is typed.
export const PLAIN_INPUT = {
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/** Run `work` once the step that is being built is on the screen. */
export const onceShown = (work, signal) => $("#view").addEventListener("shown", work, { once: true, signal });

export const onward = (project, step, text) => h("a.button.onward", { href: project.link(step) }, text, " →");

export function coverageBar({ glyphs, covered, clusters, labelled }) {
  const share = glyphs ? Math.floor((1000 * covered) / glyphs) / 1000 : 0; // 100% only when it is
  return h(
    ".coverage",
    h("p", h("strong", percent(share)), ` of ${count(glyphs, "glyph")} covered`),
    h("p.muted.small", `${labelled.toLocaleString("en")} of ${count(clusters, "cluster")} labelled`),
    h("progress", { max: 1, value: share, "aria-label": "Glyphs covered" }),
  );
}

export const glyphPicture = (src, alt = "") => h("img.ink", { src, alt, draggable: "false" });

/** Buttons that the arrow keys move among, with one stop for Tab. `leave` runs on going up from the top row. */
export function grid(selector, label, leave) {
  const element = h(selector, { role: "group", "aria-label": label });
  element.addEventListener("focusin", ({ target }) => {
    for (const item of element.children) item.tabIndex = item === target ? 0 : -1;
  });
  element.addEventListener("keydown", (event) => {
    const [items, { target, key }] = [[...element.children], event];
    const [at, down] = [items.indexOf(target), Math.sign(["ArrowUp", "", "ArrowDown"].indexOf(key) - 1)];
    let next = { ArrowLeft: items[at - 1], ArrowRight: items[at + 1], Home: items[0], End: items.at(-1) }[
      key
    ];
    if (key === "ArrowUp" || key === "ArrowDown") {
      const far = (item) =>
        9 * Math.abs(item.offsetTop - target.offsetTop) + Math.abs(item.offsetLeft - target.offsetLeft);
      const beyond = items.filter((item) => down * (item.offsetTop - target.offsetTop) > 0);
      next = beyond.sort((one, other) => far(one) - far(other))[0];
      if (!next && down < 0) leave?.();
    }
    if (next || key.startsWith("Arrow")) event.preventDefault();
    next?.focus();
  });
  new MutationObserver(() => {
    if (element.contains(document.activeElement)) return;
    for (const [at, item] of [...element.children].entries()) item.tabIndex = at ? -1 : 0;
  }).observe(element, { childList: true });
  return element;
}

/** A glyph that a click or Space chooses, or unchooses. */
export function choosable({ id, picture }, chosen = false) {
  const tile = h(
    "button.tile",
    { type: "button", "aria-pressed": String(chosen), value: id },
    glyphPicture(picture, `Glyph ${id}`),
  );
  tile.onclick = () => (tile.ariaPressed = String(tile.ariaPressed !== "true"));
  return tile;
}

export const idsOf = (tiles, chosen) =>
  [...tiles.querySelectorAll(`[aria-pressed="${chosen}"]`)].map((tile) => Number(tile.value));
