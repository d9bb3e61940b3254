// Files of pages, and choosing among the pages.

import { h } from "../lib/dom.js";
import { attempt } from "../lib/feedback.js";
import { onKeys } from "./keys.js";

export const PAGE_FILES = "image/*,.tif,.tiff,.heic,.pdf,.zip";
const BY_NAME = new Intl.Collator(undefined, { numeric: true });

export const inNaturalOrder = (files) =>
  files.toSorted((one, other) => BY_NAME.compare(one.path ?? one.name, other.path ?? other.name));
export const pageName = ({ file, number }) => (number > 1 ? `${file}, page ${number}` : file);

/** `turn(place)` gets the place, from 0, of the page that the user wants. */
export function pager(pages, place, turn, signal) {
  const step = (by) => pages[place + by] && turn(place + by);
  const arrow = (by, name, text) =>
    h(
      "button",
      { "aria-label": name, title: name, disabled: !pages[place + by], onclick: attempt(() => step(by)) },
      text,
    );
  const options = pages.map((page, at) =>
    h("option", { value: at, selected: at === place }, `${at + 1} of ${pages.length}: ${pageName(page)}`),
  );
  const choose = attempt((event) => turn(Number(event.target.value)));
  onKeys(document, { PageUp: () => step(-1), PageDown: () => step(1) }, signal);
  return h(
    ".pager",
    arrow(-1, "Previous page", "‹"),
    h("select", { "aria-label": "Page", onchange: choose }, options),
    arrow(1, "Next page", "›"),
  );
}
