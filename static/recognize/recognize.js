// Posts the form as the picture changes, and puts the answer that comes back into the page.

import { api, hasToken, send } from "../lib/api.js";
import { takePhotos } from "../lib/camera.js";
import { $, fill, h, notice } from "../lib/dom.js";
import { attempt, toast } from "../lib/feedback.js";
import { acceptFiles, chooseFiles } from "../lib/intake.js";
import { followJob } from "../lib/jobs.js";
import { Pad } from "../lib/pad.js";

const [form, answer, correction] = [$("#question"), $("#answer"), $("#correction")];
const nothingYet = [...answer.childNodes];

let source = null; // gives the current picture
let answered = null; // the picture and the model of the answer on show
let [asking, stale] = [false, false];

const pad = new Pad($("#pad"), () => use(pad.isBlank ? null : () => pad.picture()));

function use(next) {
  source = next;
  $("#hint").hidden = !pad.isBlank;
  refresh();
}

function useFiles([file, ...others]) {
  if (!file) return;
  pad.clear();
  use(() => file);
  answer.parentElement.scrollIntoView({ block: "nearest", behavior: "smooth" });
  if (others.length) toast("warning", "One picture at a time: this is the answer for the first.");
}

/** One request at a time, however fast the pen moves; the last picture is always answered. */
async function refresh() {
  stale = true;
  if (asking) return;
  asking = answer.ariaBusy = true;
  while (stale) {
    stale = false;
    await ask().catch((error) => show([notice("error", error.message)], null));
  }
  asking = answer.ariaBusy = false;
}

async function ask() {
  if (!source) return show(nothingYet, null);
  const [picture, fields] = [await source(), new FormData(form)];
  fields.delete("file");
  const response = await send("POST", "./", { form: fields, files: [picture] });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!$("#answer", page)) throw new Error(`The server answered ${response.status}. Try again.`);
  for (const option of form.model.options) {
    const newer = [...$("[name=model]", page).options].find(({ value }) => value === option.value);
    if (newer && newer.text !== option.text)
      [option.text, option.dataset.labels] = [newer.text, newer.dataset.labels];
  }
  show([...$("#answer", page).childNodes], { picture, model: fields.get("model") });
}

function show(nodes, subject) {
  const open = $("#why")?.open;
  fill(answer, nodes);
  answered = subject;
  $("#spoken").textContent = $(".figure", answer)?.textContent ?? "";
  if ($("#why")) Object.assign($("#why"), { open, ontoggle: attempt(showPrototypes) });
  if (!correction) return;
  correction.hidden = !(subject && $("#label"));
  const labels = JSON.parse(form.model.selectedOptions[0]?.dataset.labels ?? "[]");
  fill(
    $("#labels"),
    labels.map((value) => h("option", { value })),
  );
}

/** A small class's prototypes are its samples, so only a browser that is signed in sees them. */
async function showPrototypes() {
  const cells = [...answer.querySelectorAll("[data-prototype]:not(:has(img))")];
  if (!(correction && hasToken() && $("#why")?.open && cells.length)) return;
  const query = { model: answered.model, index: cells.map((cell) => cell.dataset.prototype) };
  const { prototypes } = await api("GET", "admin/prototypes", { query });
  cells.forEach((cell, i) => cell.prepend(h("img.pixels", { src: prototypes[i].picture, alt: "" })));
}

async function correct() {
  const { picture, model } = answered;
  const label = $("#truth").value.trim();
  const { id } = await api("POST", "admin/corrections", { query: { model, label }, files: [picture] });
  $("#job").hidden = false;
  if ((await followJob(id, $("#job"), { curve: false })).state !== "done") return;
  $("#job").hidden = true;
  correction.reset();
  toast("good", `${model} has learned that this is ${label}.`);
  await refresh();
}

$("#choose").onclick = async () => useFiles(await chooseFiles({ accept: form.file.accept, multiple: false }));
$("#camera").onclick = attempt(() => takePhotos(useFiles));
$("#undo").onclick = () => pad.undo();
$("#clear").onclick = () => pad.clear();
form.file.onchange = () => useFiles(form.file.files);
form.model.onchange = () => history.replaceState(null, "", `?model=${encodeURIComponent(form.model.value)}`);
form.onchange = refresh;
form.onsubmit = attempt(refresh);
if (correction) correction.onsubmit = attempt(correct);
acceptFiles(document.body, useFiles);
