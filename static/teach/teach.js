// The teaching page: the choice of model, what can be done to it as a whole, and its tabs.

import { api, download, signOut } from "../lib/api.js";
import { $, count, empty, field, fill, h, notice } from "../lib/dom.js";
import { ask, button, dialog, toast } from "../lib/feedback.js";
import { chooseFiles } from "../lib/intake.js";
import { go, link, modelPath, place } from "./place.js";
import { samplesTab } from "./samples.js";
import { trainTab } from "./train.js";
import { deleted, trashTab } from "./trash.js";
import { versionsTab } from "./versions.js";

const TABS = {
  samples: ["Samples", samplesTab],
  train: ["Train", trainTab],
  versions: ["Versions", versionsTab],
  trash: ["Trash", trashTab],
};
// A browser would take such a name for a step in the address.
const NOT_DOTS = { pattern: ".*[^. ].*", title: "A name needs a letter or a digit." };
const view = $("#view");
let showing = 0;

async function show() {
  const mine = ++showing;
  view.ariaBusy = true;
  const content = await build().catch(failure);
  if (mine !== showing) return;
  const focused = document.activeElement.getAttribute("href");
  fill(view, content).ariaBusy = false;
  [...view.querySelectorAll("a")].find((a) => a.getAttribute("href") === focused)?.focus();
}

async function build() {
  const { models } = await api("GET", "admin/models");
  const where = place();
  const name = models.includes(where.model) ? where.model : "base";
  const model = await api("GET", modelPath(name));
  const tabs = model.trained?.kind === "pages" ? ["versions", "trash"] : Object.keys(TABS);
  const tab = tabs.includes(where.tab) ? where.tab : tabs[0];
  const links = tabs.map((key) =>
    h("a", { href: link({ model: name, tab: key }), "aria-current": key === tab && "page" }, TABS[key][0]),
  );
  showPicker(models, name);
  return [
    h(".bar", h("nav.tabs", { "aria-label": "Steps" }, links), actions(model)),
    model.problem && notice("error", model.problem),
    await TABS[tab][1](model, where),
    h(".row.end", button("quiet.small", "Sign out", leave)),
  ];
}

function leave() {
  signOut();
  location.assign("./");
}

function failure(error) {
  const signedOut = error.status === 401;
  const again = h("button.primary", { onclick: show }, signedOut ? "Sign in" : "Try again");
  return h(".card", empty(signedOut ? "Not signed in" : "This cannot be shown", error.message, again));
}

function showPicker(names, name) {
  if ($("#models select")?.dataset.names !== String(names)) {
    const picker = h(
      "select",
      { "aria-label": "Model", "data-names": names },
      names.map((value) => h("option", { value }, value)),
    );
    picker.onchange = () => go({ model: picker.value });
    fill(
      $("#models"),
      picker,
      button("", "New model", () => create(names)),
      button("", "Import", bringIn),
    );
  }
  $("#models select").value = name;
}

function actions({ name, trained }) {
  const rename = async (to) => {
    await api("PATCH", modelPath(name), { query: { to } });
    go({ ...place(), model: to.normalize() });
  };
  return h(
    ".row",
    trained?.kind === "marks" &&
      h("a.button.quiet.small", { href: `./?model=${encodeURIComponent(name)}` }, "Try it"),
    button("quiet.small", "Export", () => download("admin/export", { model: name })),
    button(
      "quiet.small",
      "Rename",
      () =>
        void ask({ title: "Rename the model", label: "Name", value: name, action: "Rename", submit: rename }),
    ),
    button("quiet.small.danger", "Delete", async () => deleted(await api("DELETE", modelPath(name)))),
  );
}

function create(names) {
  const origins = [
    h("option", { value: "" }, "Nothing"),
    names.map((value) => h("option", { value }, `A copy of ${value}`)),
  ];
  dialog({
    title: "New model",
    body: [
      field("Name", h("input", { name: "name", required: true, autocomplete: "off", ...NOT_DOTS })),
      field("Start from", h("select", { name: "copy" }, origins)),
    ],
    action: "Create",
    async submit(form) {
      const model = form.get("name").trim().normalize();
      await api("POST", modelPath(model), { query: { copy: form.get("copy") } });
      go({ model });
    },
  });
}

async function bringIn() {
  const files = await chooseFiles({ accept: ".zip,.ann", multiple: false });
  if (!files.length) return;
  await dialog({
    title: `Import ${files[0].name}`,
    body: [
      field(
        "Name",
        h("input", { name: "model", required: true, value: files[0].name.replace(/( \(\d+\))?\.\w+$/, "") }),
      ),
      h(
        "label.row",
        h("input", { type: "checkbox", name: "replace", value: "true" }),
        "Replace a model of that name; it goes to the trash",
      ),
    ],
    action: "Import",
    async submit(form) {
      const { name, samples, skipped } = await api("POST", "admin/import", {
        query: Object.fromEntries(form),
        files,
      });
      const left = skipped.length
        ? ` Left out: ${count(skipped.length, "file")}. ${skipped[0].file}: ${skipped[0].reason}`
        : "";
      toast(left ? "warning" : "good", `Imported ${name} with ${count(samples, "sample")}.${left}`);
      go({ model: name });
    },
  });
}

fill(view, h("p.spinner", "Loading"));
addEventListener("hashchange", show);
// A file dropped beside a drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
