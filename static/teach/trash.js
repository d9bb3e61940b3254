// The Trash tab, and the message with Undo that follows each deletion.

import { api } from "../lib/api.js";
import { count, date, empty, h, record } from "../lib/dom.js";
import { button, dialog, toast } from "../lib/feedback.js";
import { go, place } from "./place.js";

export async function trashTab() {
  const { deletions } = await api("GET", "admin/trash");
  if (!deletions.length)
    return h(
      ".card",
      empty("The trash is empty", "Deleted samples, classes and models wait here until you erase them."),
    );
  const row = (deletion) =>
    record(
      h("strong", describe(deletion)),
      `Deleted from ${deletion.model} on ${date(deletion.date)}`,
      button("small", "Restore", () => restore(deletion)),
      button("quiet.small.danger", "Erase", () => void erase(deletion)),
    );
  return h("section.card", h("ul.records", deletions.map(row)));
}

export function deleted(deletion) {
  toast(
    "good",
    `In the trash: ${describe(deletion)}. `,
    button("small", "Undo", () => restore(deletion)),
  );
  go();
}

function describe({ kind, model, labels, samples }) {
  const number = count(samples, "sample");
  if (kind === "samples")
    return `${number} of ${labels.length > 3 ? count(labels.length, "class", "classes") : labels.join(", ")}`;
  return `${kind} ${kind === "model" ? model : labels[0]}, with ${number}`;
}

async function restore(deletion) {
  await api("POST", `admin/trash/${deletion.id}/restore`);
  toast("good", `Restored ${describe(deletion)}.`);
  go({ ...place(), model: deletion.model });
}

function erase(deletion) {
  const submit = async () => {
    await api("DELETE", `admin/trash/${deletion.id}`);
    go();
  };
  return dialog({
    title: "Erase for good?",
    body: h("p", `This erases ${describe(deletion)}. It cannot be undone.`),
    action: "Erase",
    submit,
  });
}
