// The ways to add samples: drawing, camera, files, a folder or zip, and a photo of a sheet.

import { api } from "../lib/api.js";
import { takePhotos } from "../lib/camera.js";
import { count, field, fill, h } from "../lib/dom.js";
import { ask, button, dialog, toast } from "../lib/feedback.js";
import { chooseFiles } from "../lib/intake.js";
import { Pad } from "../lib/pad.js";
import { editBoxes } from "./boxes.js";
import { go } from "./place.js";

const FILES_AT_ONCE = 100;
const BYTES_AT_ONCE = 30e6; // a few photos, so that the bar moves
const PICTURES = "image/*,.heic,.heif,.avif";

/** The row of buttons for a class, or with no `label` for the whole model; and what takes dropped files. */
export function adding(model, label) {
  const status = h(".stack.tight", { hidden: true });
  const post = (files, query) =>
    api("POST", "admin/samples", { query: { model: model.name, label, ...query }, files });

  async function receive(files) {
    const into = await destination(model, label, files);
    if (!into) return;
    try {
      await upload(into.label ? files : byClass(files), (some) => post(some, into), status);
    } finally {
      go();
    }
  }

  const choose = (options) => async () => {
    const files = await chooseFiles(options);
    if (files.length) await receive(files);
  };
  const thenShow = (work) => () => work().finally(() => go());
  const ways = label
    ? [
        button("primary", "Pictures", choose({ accept: `${PICTURES},.zip` })),
        button(
          "",
          "Draw",
          thenShow(() => draw(label, post)),
        ),
        button(
          "",
          "Camera",
          thenShow(() => takePhotos(post, { many: true })),
        ),
        button(
          "",
          "Cut a sheet",
          thenShow(() => cutSheet(label, post)),
        ),
      ]
    : [button("", "Zip", choose({ accept: ".zip" }))];
  const advice = label ? "or drop or paste them here" : "with one folder for each class, or drop one here";
  const row = h(
    ".row",
    h("strong", "Add"),
    ways,
    button("", "Folder", choose({ folder: true })),
    h("span.small.muted", advice),
  );
  return { element: h(".adding.dropzone.stack.tight", row, status), receive };
}

/** `{label}`, where a null label leaves it to the folders; or null if the user backs out. */
async function destination(model, label, files) {
  const folders = new Set(
    files.map(({ path = "" }) => path.slice(0, path.lastIndexOf("/") + 1)).filter(Boolean),
  );
  const zipped = files.some(({ name }) => /\.zip$/i.test(name));
  if (label && !zipped && folders.size < 2) return { label };
  if (!label && (zipped || folders.size)) return { label: null };
  if (!label) {
    const choices = model.classes.map((known) => known.label);
    return ask({
      title: `What is in ${count(files.length, "picture")}?`,
      label: "Class",
      choices,
      action: "Add",
      submit: (label) => ({ label }),
    });
  }
  const options = [
    h("option", { value: "" }, "Each folder is a class of its own"),
    h("option", { value: label }, `All are ${label}`),
  ];
  const body = field("Classes", h("select", { name: "label" }, options));
  return dialog({
    title: "Where do these go?",
    body,
    action: "Add",
    submit: (form) => ({ label: form.get("label") || null }),
  });
}

/** Paths as CLASS/NAME. The server sees a folder a few files at a time, so it cannot find the wrapper. */
function byClass(files) {
  const shown = files.filter(({ path = "" }) => !/(^|\/)(\.|__MACOSX\/)/.test(path));
  let paths = shown.map((file) => (file.path ?? file.name).split("/"));
  const wrapped = () =>
    paths.some((path) => path.length > 2) &&
    new Set(paths.filter((p) => p.length > 1).map((p) => p[0])).size === 1;
  while (wrapped()) paths = paths.map((path) => (path.length > 1 ? path.slice(1) : path));
  return shown.map((file, i) =>
    Object.assign(file, { path: paths[i].length > 1 ? `${paths[i][0]}/${paths[i].at(-1)}` : paths[i][0] }),
  );
}

async function upload(files, post, status) {
  const bar = h("progress", { max: files.length, "aria-label": "Upload" });
  fill(status, h("p.spinner", `Adding ${count(files.length, "file")}`), bar).hidden = false;
  let added = 0;
  const problems = [];
  for (const some of inGroups(files)) {
    try {
      const { samples, skipped } = await post(some);
      added += samples.length;
      problems.push(...skipped.map(({ file, reason }) => `${file}: ${reason}`));
    } catch (error) {
      if (![413, 422].includes(error.status))
        throw new Error(`${error.message} Added before that: ${count(added, "sample")}.`);
      problems.push(error.message);
    }
    bar.value += some.length;
  }
  if (!problems.length) return toast("good", `Added ${count(added, "sample")}.`);
  dialog({
    title: `Added ${count(added, "sample")}, and left some files out`,
    body: h(
      "ul",
      problems.slice(0, 200).map((text) => h("li", text)),
    ),
  });
}

function* inGroups(files) {
  let [group, bytes] = [[], 0];
  for (const file of files) {
    if (group.length === FILES_AT_ONCE || (group.length && bytes + file.size > BYTES_AT_ONCE)) {
      yield group;
      [group, bytes] = [[], 0];
    }
    group.push(file);
    bytes += file.size;
  }
  if (group.length) yield group;
}

function draw(label, post) {
  const pad = new Pad(h("canvas.pad", { width: 400, height: 340, role: "img", "aria-label": "Drawing pad" }));
  const tally = h("span.muted.grow", { role: "status" }, "Draw one, add it, and go on.");
  let added = 0;
  return dialog({
    title: `Draw ${label}`,
    body: [
      pad.canvas,
      h(
        ".row",
        tally,
        button("quiet", "Undo", () => pad.undo()),
        button("quiet", "Clear", () => pad.clear()),
      ),
    ],
    action: "Add",
    repeat: true,
    async submit() {
      if (pad.isBlank) throw new Error("Draw something first.");
      await post([await pad.picture()]);
      pad.clear();
      tally.textContent = `${++added} added.`;
    },
  });
}

async function cutSheet(label, post) {
  const files = await chooseFiles({ accept: PICTURES, multiple: false });
  if (!files.length) return;
  const sheet = await api("POST", "admin/sheet", { files });
  const added = await editBoxes({
    ...sheet,
    title: `Cut a sheet of ${label}`,
    action: "Add these",
    submit: (crop) => post(files, { crop }),
  });
  if (added) toast("good", `Added ${count(added.samples.length, "sample")}.`);
}
