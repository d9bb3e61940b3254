// Step 7: the whole project as a file.

import { count, h, notice } from "../lib/dom.js";
import { button } from "../lib/feedback.js";
import { pageName } from "../read/pager.js";
import { modelOf } from "./models.js";

const FORMATS = {
  text: ["Text", "Lines as they are printed, with an empty one between paragraphs and pages."],
  json: ["JSON", "Pages, lines, words and glyphs, each with its box and confidence."],
  hocr: ["hOCR", "Words with their places, for searchable PDFs and other OCR tools."],
  glyphs: ["Glyphs", "A zip with a folder for each label, to train another model on."],
};

export async function exportStep(project, signal) {
  const { coverage, fixes } = project.overview;
  const model = await modelOf(project);
  const isRead = (page) => page.read_with === model.version;
  const doubtful = project.pages.reduce((sum, page) => sum + page.doubtful, 0);
  const failed = project.pages.filter((page) => page.error);

  const save = (format) => async () => {
    if (format !== "glyphs") await project.catchUp("read", () => project.pages.every(isRead), signal);
    await project.download({ format });
  };
  const cards = Object.entries(FORMATS).map(([format, [title, advice]], at) => {
    const saving = button(at ? "" : "primary", `Save ${at % 3 ? title : title.toLowerCase()}`, save(format));
    saving.disabled = format === "glyphs" ? !coverage.covered && !fixes : !model;
    if (!at) saving.dataset.focus = "";
    return h("section.card.format", h("h2", title), h("p.muted", advice), saving);
  });
  const onward = (step, text) => h("a", { href: project.link(step) }, text);
  return [
    h(
      "p.lead",
      `${count(project.pages.length, "page")}, with ${count(fixes, "fix", "fixes")}${model ? `, read with ${model.name}` : ""}.`,
    ),
    !model && notice("warning", "There is no text yet. ", onward("train", "Train a model"), " first."),
    failed.length > 0 &&
      notice("error", `These pages have no text: ${failed.map(pageName).join(", ")}. ${failed[0].error}`),
    doubtful > 0 &&
      notice(
        "warning",
        `Not checked yet: ${count(doubtful, "doubtful glyph")}. `,
        onward("proofread", "Proofread"),
      ),
    h(".formats", cards),
  ];
}
