// Telling the user what is going on, and asking them things.

import { $, field, fill, h, notice } from "./dom.js";

const TOAST_MILLISECONDS = { good: 7000, warning: 12000, error: 12000 };

/** A passing message. `kind` is "good", "warning" or "error". */
export function toast(kind, ...content) {
  const message = notice(kind, content);
  fill($("#toasts"), message);
  $("#toasts").hidePopover();
  $("#toasts").showPopover(); // above any dialog that is open
  setTimeout(() => message.remove(), TOAST_MILLISECONDS[kind]);
}

/** An event handler that marks its button busy while it runs, and shows what it throws. */
export function attempt(work) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    const source = event?.submitter ?? event?.currentTarget;
    const button = source instanceof HTMLButtonElement ? source : null;
    if (button?.ariaBusy) return;
    if (button) button.ariaBusy = "true";
    try {
      await work(event);
    } catch (error) {
      if (error.name !== "AbortError") toast("error", error.message);
    } finally {
      if (button) button.ariaBusy = null;
    }
  };
}

/** button("quiet.small", "Export", work): a button whose `work` is an `attempt`. */
export function button(classes, text, work) {
  return h(classes ? `button.${classes}` : "button", { type: "button", onclick: attempt(work) }, text);
}

/**
 * A modal form. `submit(formData)` runs when it is accepted, and what it throws is shown in the form.
 * Resolves to what `submit` returned (or true), or to null if the user backs out. With `repeat` it stays open.
 */
export function dialog({ title, body, action, submit, wide = false, repeat = false }) {
  return new Promise((resolve) => {
    const problem = h("div", { hidden: true });
    const accept = attempt(async () => {
      try {
        const result = await submit?.(new FormData(form));
        problem.hidden = true;
        if (repeat) return;
        resolve(result ?? true);
        box.close();
      } catch (error) {
        fill(problem, notice("error", error.message)).hidden = false;
      }
    });
    const close = h(
      "button",
      { type: "button", onclick: () => box.close() },
      action && !repeat ? "Cancel" : "Close",
    );
    const buttons = h(".row.end", close, action && h("button.primary", action));
    const form = h("form.stack", { onsubmit: accept }, h("h2", title), body, problem, buttons);
    const onclose = () => {
      box.remove();
      resolve(null);
    };
    const box = h(wide ? "dialog.wide" : "dialog", { "aria-label": title, onclose }, form);
    document.body.append(box);
    box.showModal();
  });
}

/** Ask for one line of text, with `choices` to pick from, and pass it to `submit`. */
export function ask({ title, label, value = "", choices = [], action, submit }) {
  const input = h("input", { name: "text", value, required: true, autocomplete: "off", list: "ask-choices" });
  const list = h(
    "datalist",
    { id: "ask-choices" },
    choices.map((choice) => h("option", { value: choice })),
  );
  const body = [field(label, input), list];
  const answered = dialog({ title, body, action, submit: (form) => submit(form.get("text").trim()) });
  input.select();
  return answered;
}
