// The labelled clusters, to look over and to label again.

import { count, fill, h } from "../lib/dom.js";
import { attempt, button } from "../lib/feedback.js";
import { onKeys } from "../read/keys.js";
import { PLAIN_INPUT, glyphPicture, grid } from "./parts.js";

const AT_A_TIME = 60;
const REST_MILLISECONDS = 300; // the list waits for a pause, so that it never delays the next cluster

export function clusterList(project, open) {
  const filter = h("input", {
    ...PLAIN_INPUT,
    type: "search",
    "aria-label": "Find a label",
    placeholder: "Find a label",
  });
  const tiles = grid(".tiles.labelled", "Labelled clusters", () => filter.focus());
  const more = button("quiet.small", "Show more", () => load(tiles.children.length));
  const none = h("p.muted.small", "Labels appear here. Choose one to change it.");
  let [current, timer, latest] = [null, 0, 0];

  async function load(offset = 0) {
    const mine = ++latest;
    const { clusters } = await project.call("GET", "/clusters", {
      query: { label: filter.value.trim(), offset },
    });
    if (mine !== latest) return;
    const focused = tiles.contains(document.activeElement) && document.activeElement.value;
    if (!offset) fill(tiles);
    tiles.append(...clusters.map(tile));
    if (focused) [...tiles.children].find(({ value }) => value === focused)?.focus();
    [more.hidden, none.hidden] = [clusters.length < AT_A_TIME, tiles.children.length > 0];
  }

  function tile({ id, label, size, picture }) {
    const name = `${label || "Not a glyph"}, ${count(size, "glyph")}`;
    const attributes = {
      type: "button",
      value: id,
      title: name,
      "aria-label": name,
      "aria-current": id === current && "true",
    };
    return h(
      "button.tile",
      { ...attributes, onclick: attempt(() => open(id)) },
      glyphPicture(picture),
      h("span", label || "∅"),
    );
  }

  filter.oninput = attempt(() => load());
  const enter = () => tiles.firstChild?.focus();
  onKeys(filter, { ArrowDown: enter, Enter: enter });
  more.hidden = true;
  return {
    element: h(".stack.tight", filter, tiles, none, more),
    focus: () => filter.focus(),
    update(id) {
      current = id;
      clearTimeout(timer);
      timer = setTimeout(() => load().catch(() => {}), REST_MILLISECONDS);
    },
  };
}
