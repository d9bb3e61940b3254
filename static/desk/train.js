// Step 5: training, and the score on glyphs that were held out.

import { download } from "../lib/api.js";
import { count, empty, h, notice, percent, table } from "../lib/dom.js";
import { button } from "../lib/feedback.js";
import { coverageBar, onward } from "./parts.js";
import { refresh } from "./project.js";

export async function trainStep(project) {
  const { coverage, fixes, training } = project.overview;
  const jobs = (await project.jobs()).filter(({ kind }) => kind === "train");
  const busy = project.isBusy("train");
  const starter = h("input", { type: "checkbox", checked: !training || training.parent !== null });
  const start = button(training ? "" : "primary", training ? "Train again" : "Train", async () => {
    project.follow(await project.call("POST", "/train", { query: { starter: starter.checked } }));
    refresh();
  });
  const next = onward(project, "proofread", "Proofread");
  next.classList.add("primary");
  start.disabled = busy;
  (training ? next : start).dataset.focus = "";
  const log = jobs[0] && !busy && button("quiet", "Save log", () => download(`admin/jobs/${jobs[0].id}/log`));
  const lesson = h(
    "section.card.stack",
    h("h2", "What it learns from"),
    coverageBar(coverage),
    h(
      "p.muted",
      `Fixes from proofreading teach it too: ${fixes.toLocaleString("en")} so far. Train again whenever there are more.`,
    ),
    h(
      "label.check",
      starter,
      "Start from a model that knows the alphabet, for characters that have no label yet",
    ),
    h(".row", start, log),
    jobs[0]?.error && notice("error", jobs[0].error),
  );
  const waiting = busy
    ? h(".empty", h("p.spinner", "Training"))
    : empty("Not trained yet", "The score appears here.");
  return h(
    ".columns",
    lesson,
    h("section.card.stack", training && !busy ? report(project, training, next) : waiting),
  );
}

function report(project, { model, version, parent, labels, held_out, wrong, confusions }, next) {
  const rows = confusions.map(({ expected, read, count: times }) => [
    h("span.typed", expected),
    read ? h("span.typed", read) : h("span.muted", "nothing"),
    times,
  ]);
  const { clusters, labelled } = project.overview.coverage;
  const left = clusters - labelled;
  const recut = async () => {
    project.follow(await project.call("POST", "/segment", { query: { again: true } }));
    project.go("segment");
  };
  const score = held_out
    ? [
        h("p.figure", percent(1 - wrong / held_out)),
        h("p.muted", `of ${count(held_out, "held-out glyph")} read rightly`),
      ]
    : h("p.muted", "Too few glyphs are labelled to hold any out for a score.");
  const origin = `${count(Object.keys(labels).length, "character")}, ${parent ? `starting from ${parent}` : "with no starter"}`;
  return [
    h(".row.spread", h(".stack.tight", score), next),
    h("p", "Saved as the model ", h("strong", model), `, version ${version}: ${origin}.`),
    !parent &&
      left > 0 &&
      notice(
        "warning",
        `It knows only the characters that have labels. ${count(left, "cluster")} still ${left === 1 ? "has" : "have"} none: rare letters are among them.`,
      ),
    rows.length > 0 && table(["Labelled", "Read as", "Times"], rows),
    h(
      ".row",
      h("span.muted.small", "Many broken or touching boxes?"),
      button("quiet.small", "Segment again with this model", recut),
    ),
  ];
}
