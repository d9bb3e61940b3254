// The Train tab: one button, its progress, the report, a separate test set, and the logs.

import { api, download } from "../lib/api.js";
import { count, date, empty, field, fill, h, table } from "../lib/dom.js";
import { attempt, button } from "../lib/feedback.js";
import { chooseFiles } from "../lib/intake.js";
import { followJob, isOver } from "../lib/jobs.js";
import { modelPath } from "./place.js";
import { testReport, trainingReport } from "./report.js";

const TRAINERS = {
  numpy: "Default",
  incremental: "FANN incremental",
  rprop: "FANN RPROP",
  quickprop: "FANN quickprop",
};
const FRAMINGS = {
  upright: "Upright",
  slanted: "Upright, slant kept",
  "any-angle": "Any angle",
  whole: "Whole picture",
  plain: "Plain",
  "plain-inverted": "Plain, inverted",
};
const JOBS_SHOWN = 10;

export async function trainTab(model) {
  const query = { model: model.name };
  const [progress, report, logs] = [h("div", { hidden: true }), h("section.card.report"), h("details")];

  async function showResults() {
    const { jobs } = await api("GET", "admin/jobs", { query: { subject: model.name } });
    const rows = jobs
      .slice(0, JOBS_SHOWN)
      .map(({ id, kind, state, created }) => [
        date(created),
        kind,
        state,
        button("quiet.small", "Log", () => download(`admin/jobs/${id}/log`)),
      ]);
    fill(logs, h("summary", "Recent jobs"), table(["Started", "Job", "State", ""], rows)).hidden =
      !jobs.length;
    fill(report, await reportOf(await api("GET", modelPath(model.name))));
    return jobs;
  }

  async function follow({ id }) {
    progress.hidden = false;
    await followJob(id, progress);
    await showResults();
  }

  async function train() {
    const fields = [...new FormData(form)].map(([name, value]) => [name, value || "auto"]);
    await follow(await api("POST", "admin/retrain", { query: { ...query, ...Object.fromEntries(fields) } }));
  }

  const samples = model.classes.reduce((sum, known) => sum + known.samples, 0);
  const inherited = model.classes.some((known) => known.inherited);
  const what = `${count(samples, "sample")}, ${count(model.classes.length, "class", "classes")}.`;
  const summary = h("p.muted.grow", what, inherited && " It keeps what it knows already.");
  const form = h(
    "form.card.stack",
    { onsubmit: attempt(train) },
    h(".row", summary, h("button.primary", "Train")),
    advanced(model.settings, inherited),
    progress,
  );

  const running = (await showResults()).findLast((job) => job.kind === "retrain" && !isOver(job));
  if (running) attempt(() => follow(running))();
  return [form, report, testSet(model), logs];
}

async function reportOf(model) {
  if (!model.trained)
    return empty(
      "Not trained yet",
      "The report comes here: the error, the confusions, and samples that may be mislabelled.",
    );
  try {
    return trainingReport(model, await api("GET", "admin/report", { query: { model: model.name } }));
  } catch (error) {
    if (error.status !== 404) throw error;
    return empty(
      "No report",
      "The version in service was not trained in this home. Train it to get a report.",
    );
  }
}

function advanced(settings, inherited) {
  const number = (name, more) =>
    h("input", { name, type: "number", value: settings[name], placeholder: "automatic", ...more });
  const choice = (name, options) =>
    h(
      "select",
      { name },
      h("option", { value: "" }, "Automatic"),
      Object.entries(options).map(([value, text]) =>
        h("option", { value, selected: value === settings[name] }, text),
      ),
    );
  const fields = h(
    ".fields",
    field("Hidden neurons", number("hidden", { min: 1 })),
    field("Trainer", choice("trainer", TRAINERS)),
    field("Learning rate", number("learning_rate", { min: 0, step: "any" })),
    field("Effort (1 is usual)", number("effort", { min: 0, step: "any" })),
    field("Framing", choice("framing", FRAMINGS)),
  );
  const fresh = h(
    "label.row",
    h("input", { type: "checkbox", name: "fresh", value: "true" }),
    "Start afresh: learn these samples alone",
  );
  return h("details", h("summary", "Advanced"), h(".stack", fields, inherited && fresh));
}

function testSet(model) {
  const [progress, result] = [h("div", { hidden: true }), h("div", { hidden: true })];
  const score = (options) => async () => {
    const files = await chooseFiles(options);
    if (!files.length) return;
    const { id } = await api("POST", "admin/evaluate", { query: { model: model.name }, files });
    [progress.hidden, result.hidden] = [false, true];
    const job = await followJob(id, progress);
    if (job.state !== "done") return;
    fill(result, testReport(job.report));
    [progress.hidden, result.hidden] = [true, false];
  };
  const about = h(
    "div",
    h("h2", "Test on other pictures"),
    h("p.muted", "One folder for each class. They are scored, and not learned."),
  );
  const ways = h(
    ".row",
    button("", "Test a folder", score({ folder: true })),
    button("", "Test a zip", score({ accept: ".zip" })),
  );
  return h("section.card.stack.report", h(".row.spread", about, ways), progress, result);
}
