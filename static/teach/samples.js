// The Samples tab: the classes, and a contact sheet of one class, of all, or of what is flagged.

import { api } from "../lib/api.js";
import { count, empty, fill, h, notice } from "../lib/dom.js";
import { ask, attempt, button, toast } from "../lib/feedback.js";
import { acceptFiles } from "../lib/intake.js";
import { adding } from "./adding.js";
import { editBoxes } from "./boxes.js";
import { go, link } from "./place.js";
import { pair, tiles } from "./tiles.js";
import { deleted } from "./trash.js";

const FLAGS = {
  blank: "Blank",
  unreadable: "Unreadable",
  duplicate: "Duplicate",
  conflict: "In two classes",
};
const CROP_SIDE = 1200;

export async function samplesTab(model, where) {
  const flagged = "flagged" in where;
  const known = model.classes.find(({ label }) => label === where.label);
  const label = known?.label;
  const query = { model: model.name };
  const first = flagged ? await api("GET", "admin/samples/flags", { query }) : null;
  const samples =
    first?.flagged ?? (await api("GET", "admin/samples", { query: { ...query, label } })).samples;

  const list = classList(model, label, flagged);
  const sheet = contactSheet(model, samples, !label);
  const add = adding(model, label);
  const title = flagged ? "Needs a look" : (label ?? "All classes");
  const card = h(
    "section.card.stack",
    h(".row.spread", h("h2", title), known && classActions(model, known)),
    !flagged && add.element,
    readyToTrain(model),
    known?.inherited &&
      notice(
        "good",
        `${model.name} knows this class from the model that it continues from. Samples here add to that.`,
      ),
    samples.length ? sheet.element : nothing(model, label, flagged),
  );
  const tab = h(".sidebar", list.element, card);
  acceptFiles(tab, add.receive);

  attempt(async () => {
    let found;
    do {
      found = await api("GET", "admin/samples/flags", { query });
      list.flag(found);
      sheet.flag(found.flagged);
    } while (found.pending && tab.isConnected);
    if (first?.pending && tab.isConnected) go();
  })();
  return tab;
}

function readyToTrain({ name, trained, classes }) {
  if (trained || classes.filter(({ samples }) => samples).length < 2) return null;
  const next = h("a", { href: link({ model: name, tab: "train" }) }, "go on to training");
  return notice("good", "When each class has its pictures, ", next, ".");
}

function nothing(model, label, flagged) {
  if (flagged) return empty("Nothing is flagged", "No blanks, no duplicates, and no picture in two classes.");
  if (label) return empty("No samples yet", "Five are enough to start with, and twenty are better.");
  if (model.classes.length) return empty("No samples yet", "Choose a class, and add pictures to it.");
  return empty(
    "No classes yet",
    "Make a class for each thing to tell apart, or add a folder or zip of them.",
  );
}

function classList(model, label, flagged) {
  const here = { model: model.name, tab: "samples" };
  const entry = (where, current, text, figure) =>
    h(
      "a",
      { href: link({ ...here, ...where }), "aria-current": current && "true" },
      h("span.grow", text),
      figure,
    );
  const number = (n) => h("span.small.muted", n.toLocaleString("en"));
  const counts = new Map(model.classes.map((known) => [known.label, number(known.samples)]));
  const flags = h("span.small.spinner", { "aria-label": "Checking" });
  const total = model.classes.reduce((sum, known) => sum + known.samples, 0);
  const create = async (text) => {
    const made = await api("POST", "admin/classes", { query: { model: model.name, label: text } });
    go({ ...here, label: made.label });
  };
  const links = [
    entry({}, !label && !flagged, "All classes", number(total)),
    entry({ flagged: "" }, flagged, "Needs a look", flags),
    model.classes.length > 0 && h("hr"),
    [...counts].map(([text, figure]) => entry({ label: text }, text === label, text, figure)),
  ];
  const element = h(
    ".card.classes.stack",
    h("nav", { "aria-label": "Classes" }, links),
    button(
      "",
      "New class",
      () => void ask({ title: "New class", label: "Label", action: "Create", submit: create }),
    ),
  );

  function flag({ flagged, tiny_classes: tiny, pending }) {
    if (!pending)
      Object.assign(flags, {
        ariaLabel: null,
        className: flagged.length ? "badge warning" : "small muted",
        textContent: flagged.length,
      });
    for (const known of model.classes.filter((known) => !known.inherited && tiny.includes(known.label))) {
      Object.assign(counts.get(known.label), {
        className: "badge warning",
        textContent: `only ${known.samples}`,
      });
    }
  }
  return { element, flag };
}

function classActions(model, { label, inherited, samples }) {
  const query = { model: model.name, label };
  const rename = async (to) => {
    await api("PATCH", "admin/classes", { query: { ...query, to } });
    go({ model: model.name, tab: "samples", label: to.normalize() });
  };
  const remove = async () => deleted(await api("DELETE", "admin/classes", { query }));
  if (inherited) return samples > 0 && button("quiet.small.danger", "Delete its samples", remove);
  return h(
    ".row",
    button(
      "quiet.small",
      "Rename class",
      () =>
        void ask({
          title: "Rename the class",
          label: "Label",
          value: label,
          action: "Rename",
          submit: rename,
        }),
    ),
    button("quiet.small.danger", "Delete class", remove),
  );
}

function contactSheet(model, samples, withLabels) {
  const selected = new Set();
  const made = new Map(); // by file: the checkbox and the place for a flag, of each tile made so far
  let [flags, last] = [new Map(), 0];
  const call = (path, query) =>
    api("POST", path, { query: { model: model.name, ...query }, json: { files: [...selected] } });

  const tally = h("span.muted", { role: "status" });
  const all = h("input", { type: "checkbox", onchange: () => select(samples, all.checked) });
  const actions = h(
    ".row",
    button(
      "small",
      "Move to…",
      () =>
        void ask({
          title: `Move ${count(selected.size, "sample")}`,
          label: "Class",
          choices: model.classes.map((c) => c.label),
          action: "Move",
          submit: move,
        }),
    ),
    button("small.danger", "Delete selected", async () => deleted(await call("admin/samples/delete"))),
  );

  async function move(label) {
    await call("admin/samples/move", { label });
    toast("good", `Moved ${count(selected.size, "sample")} to ${label}.`);
    go();
  }

  function select(some, wanted) {
    for (const { file } of some) selected[wanted ? "add" : "delete"](file);
    for (const [file, { box }] of made) box.checked = selected.has(file);
    all.checked = selected.size === samples.length;
    for (const action of actions.children) action.disabled = !selected.size;
    tally.textContent = selected.size
      ? `${selected.size.toLocaleString("en")} selected`
      : count(samples.length, "sample");
  }

  function tile({ file, label }, index) {
    const onclick = ({ shiftKey }) => {
      const from = shiftKey ? last : index;
      select(samples.slice(Math.min(from, index), Math.max(from, index) + 1), box.checked);
      last = index;
    };
    const box = h("input", {
      type: "checkbox",
      id: `sample-${index}`,
      checked: selected.has(file),
      "aria-label": `Select ${file}`,
      onclick,
    });
    const pictures = Object.assign(pair(model, file, "label"), { htmlFor: box.id });
    made.set(file, { box, slot: h("p") });
    showFlag(file);
    const caption = h("span.caption", withLabels ? label : file.includes("/correction-") && "correction");
    return h(
      ".tile",
      pictures,
      h(
        "footer",
        box,
        caption,
        button("quiet.small", "Crop", () => crop(model, file)),
        made.get(file).slot,
      ),
    );
  }

  function showFlag(file) {
    fill(made.get(file).slot, flags.has(file) && h("span.badge.warning", FLAGS[flags.get(file)])).hidden =
      !flags.has(file);
  }

  function flag(flagged) {
    flags = new Map(flagged.map(({ file, flag }) => [file, flag]));
    for (const file of made.keys()) showFlag(file);
  }

  select([], false);
  return {
    element: h(
      "div",
      h(".row.selection", h("label.row", all, "Select all"), tally, actions),
      tiles(samples, tile),
    ),
    flag,
  };
}

async function crop(model, file) {
  const query = { model: model.name, file };
  const shown = await api("GET", "admin/samples/picture", { query: { ...query, side: CROP_SIDE } });
  const submit = (crop) => api("POST", "admin/samples/crop", { query: { ...query, crop } });
  if (await editBoxes({ ...shown, boxes: [], single: true, title: "Crop", action: "Keep this part", submit }))
    go();
}
