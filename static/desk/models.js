// Choosing a trained model to read with, after a trial on one page.

import { api, request } from "../lib/api.js";
import { fill, h, percent } from "../lib/dom.js";
import { attempt, button } from "../lib/feedback.js";
import { projectPath } from "./project.js";

const TRIAL_LINES = 4;

const pagesModels = async () => (await api("GET", "models")).models.filter(({ kind }) => kind === "pages");

/** The one that the project reads with, if it has one and that still exists. */
export const modelOf = async (project) =>
  (await pagesModels()).find(({ name }) => name === project.overview.model);

export async function modelChooser(project, title) {
  const wanted = project.overview.model ?? "print";
  const options = (await pagesModels()).map(({ name }) =>
    h("option", { value: name, selected: name === wanted }, name),
  );
  const trial = h(
    ".stack.tight",
    { role: "status" },
    h("p.muted", "Try it on a page. If it reads well, no labels are needed."),
  );
  const model = h("select.grow", { "aria-label": "Model", onchange: attempt(tryIt) }, options);

  async function tryIt() {
    const fullest = project.pages.reduce((best, page) => (page.glyphs > best.glyphs ? page : best));
    const scan = await request("GET", `${projectPath(project.name)}/pages/${fullest.id}/picture`);
    const query = { model: model.value, threshold: fullest.threshold };
    const [{ lines, confidence }] = (await api("POST", "read", { query, files: [await scan.blob()] })).pages;
    const sample = lines
      .slice(Math.max(Math.floor((lines.length - TRIAL_LINES) / 2), 0))
      .slice(0, TRIAL_LINES);
    fill(
      trial,
      h("p.muted.small", `From ${fullest.file}, read with ${percent(confidence)} confidence:`),
      h(
        "blockquote",
        sample.map(({ text }) => h("p", text)),
      ),
    );
  }

  async function use() {
    await project.call("PATCH", "", { json: { model: model.value } });
    project.go("proofread");
  }

  const choice = h(".row", model, button("", "Try it", tryIt), button("", "Read with it", use));
  return h("section.card.stack", h("h2", title), choice, trial);
}
