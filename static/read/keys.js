// Keyboard shortcuts, and the list that shows them.

import { $, h } from "../lib/dom.js";
import { attempt } from "../lib/feedback.js";

/**
 * Run `actions["Ctrl+Enter"](event)` and the like, until `signal` aborts. Ctrl stands for Cmd too.
 * Letters go by their place on the keyboard where the layout is not Latin, and never fire while typing.
 */
export function onKeys(target, actions, signal) {
  const listen = (event) => {
    if (event.defaultPrevented || event.isComposing || event.altKey) return;
    if ($("dialog[open]")?.contains(target) === false) return;
    const foreign = /^[^\0-~]$/.test(event.key) && event.code.startsWith("Key");
    const key = foreign ? event.code.slice(3) : event.key.replace(/^.$/, (letter) => letter.toUpperCase());
    const name = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
    const typing =
      event.target.matches("input:not([type=range]), select") && /^(Shift\+)?(\w|Arrow.*)$/.test(name);
    if (!actions[name] || (typing && target === document)) return;
    event.preventDefault();
    attempt(() => actions[name](event))();
  };
  target.addEventListener("keydown", listen, { signal });
}

/** keyList({ "Enter": "Label" }): hidden where there is no keyboard. */
export const keyList = (keys) =>
  h(
    "ul.keys",
    { "aria-label": "Keys" },
    Object.entries(keys).map(([key, meaning]) => h("li", h("kbd", key), " ", meaning)),
  );
