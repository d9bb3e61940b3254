// The reading page: send files to /read, and show each page's text beside its scan.

import { api, request, saveBlob } from "../lib/api.js";
import { $, count, empty, fill, h, notice, percent } from "../lib/dom.js";
import { attempt, button, toast } from "../lib/feedback.js";
import { acceptFiles, chooseFiles } from "../lib/intake.js";
import { keyList, onKeys } from "./keys.js";
import { PAGE_FILES, inNaturalOrder, pager } from "./pager.js";
import { spread } from "./spread.js";

const POOR = 0.9; // the mean confidence below which the model does not fit the type
const [view, model] = [$("#view"), $("#model")];
let files = [];
let shown = new AbortController();
let scan = null;

/** The signal of a new view. Whatever the last one was doing stops. */
function begin() {
  shown.abort();
  shown = new AbortController();
  return shown.signal;
}

async function read(chosen) {
  if (!chosen.length) return;
  files = inNaturalOrder(chosen);
  const [signal, pages] = [begin(), []];
  for (const [done, file] of files.entries()) {
    const bar = h("progress", { max: files.length, value: done, "aria-label": "Progress" });
    fill(
      view,
      h(".card.empty", h("p.spinner", { role: "status" }, `Reading ${file.name}`), files.length > 1 && bar),
    );
    try {
      const answer = await api("POST", "read", { query: { model: model.value }, files: [file], signal });
      pages.push(...answer.pages.map((page, at) => ({ ...page, source: file, place: at + 1 })));
    } catch (error) {
      if (signal.aborted) return;
      pages.push({ file: file.name, number: 1, text: "", lines: [], error: error.message });
    }
  }
  await show(pages, 0);
}

async function show(pages, place, seeking = false) {
  const [signal, page] = [begin(), pages[place]];
  const turning = pages.length > 1 && pager(pages, place, (to) => show(pages, to), signal);
  if (page.error) return fill(view, turning, h(".card", empty("This cannot be read", page.error)));
  const response = await request("POST", "read/scan", {
    query: { page: page.place },
    files: [page.source],
    signal,
  });
  URL.revokeObjectURL(scan);
  scan = URL.createObjectURL(await response.blob());
  const facing = spread(page, scan);

  function nextDoubtful() {
    const glyph = facing.nextDoubtful();
    if (glyph) return facing.mark(glyph);
    const later = pages.findIndex((other, at) => at > place && doubtsOf(other));
    return later < 0 ? toast("good", "There are no more doubtful glyphs.") : show(pages, later, true);
  }

  const figures = `${percent(page.confidence)} confidence, ${count(doubtsOf(page), "doubtful glyph")}`;
  const advice = "This model does not fit the type well. Try another, or teach it this one at the desk.";
  fill(
    view,
    h(
      ".row",
      turning,
      button("", "Next doubtful", nextDoubtful),
      h("span.muted.grow.figures", figures),
      saving(pages),
    ),
    page.lines.length > 0 && page.confidence < POOR && notice("warning", advice),
    facing.element,
    keyList({ N: "Next doubtful glyph", "PgUp PgDn": "Turn the page", "+ − 0": "Zoom the scan" }),
  );
  onKeys(document, { N: nextDoubtful }, signal);
  facing.text.focus({ preventScroll: true });
  if (seeking) nextDoubtful();
}

const doubtsOf = ({ lines }) =>
  lines.flatMap((line) => line.words.flatMap((word) => word.glyphs)).filter((glyph) => glyph.doubtful).length;

function saving(pages) {
  const text = `${pages.flatMap((page) => page.text || []).join("\n\n")}\n`;
  const stem = (file) => file.name.replace(/\.\w+$/, "");
  const each = (format) => async () => {
    for (const file of new Set(pages.flatMap((page) => page.source ?? []))) {
      const response = await request("POST", "read", {
        query: { model: model.value, format },
        files: [file],
      });
      saveBlob(`${stem(file)}.${format}`, await response.blob());
    }
  };
  const copy = async () => (await navigator.clipboard.writeText(text), toast("good", "Copied."));
  return h(
    ".row",
    navigator.clipboard && button("quiet.small", "Copy text", copy),
    button("quiet.small", "Save text", () => saveBlob(`${stem(files[0])}.txt`, new Blob([text]))),
    button("quiet.small", "JSON", each("json")),
    button("quiet.small", "hOCR", each("hocr")),
  );
}

const choose = async () => read(await chooseFiles({ accept: PAGE_FILES }));
$("#choose").onclick = attempt(choose);
model.onchange = attempt(() => read(files));
acceptFiles(document.body, read);
fill(view, h(".dropzone.tall", empty("Drop or paste pages here", "The text appears beside the scan.")));
attempt(async () => {
  const names = (await api("GET", "models")).models
    .filter(({ kind }) => kind === "pages")
    .map(({ name }) => name);
  const wanted = new URLSearchParams(location.search).get("model");
  fill(
    model,
    names.map((value) => h("option", { value }, value)),
  );
  model.value = names.includes(wanted) ? wanted : "print";
})();
