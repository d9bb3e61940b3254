// A score as a page: the error, a confusion matrix whose cells open their pictures, and the suspects.

import { api } from "../lib/api.js";
import { count, h, notice, percent, table } from "../lib/dom.js";
import { button, dialog } from "../lib/feedback.js";
import { pair, tiles } from "./tiles.js";

const MATRIX_CLASSES = 40; // with more, the matrix keeps to the classes that are confused most
const LISTED = 100;
const NO_MARK = "(no mark)";

export function trainingReport(model, report) {
  const { held_out: score, suspects, conflicts } = report;
  const tile = (verdict) => sampleTile(model, verdict);
  const tryIt = h("a.button", { href: `./?model=${encodeURIComponent(model.name)}` }, "Try it");
  async function open(label, answer) {
    const wrong = score.mistakes.filter((mistake) => mistake.label === label);
    if (answer !== label)
      return tiles(
        wrong.filter((mistake) => mistake.answer === answer),
        tile,
      );
    const { samples } = await api("GET", "admin/samples", { query: { model: model.name, label } });
    const left = new Set([...wrong, ...report.skipped].map(({ file }) => file));
    return tiles(
      samples.filter(({ file }) => !left.has(file)),
      tile,
    );
  }
  return h(
    ".stack",
    score ? scoreView(score, "held-out samples", open, tryIt) : h(".row.spread", h("h2", "Trained"), tryIt),
    h(
      "p.muted",
      [
        report.checked_by,
        report.choice,
        `Version ${report.version}, a ${report.sizes.join("-")} network.`,
      ].join(" "),
    ),
    suspects.length > 0 && [h("h2", "Possibly mislabelled"), h(".suspects", tiles(suspects, tile))],
    listing(
      `${count(conflicts.length, "picture")} in more than one class`,
      conflicts.map((files) => files.join(" = ")),
    ),
    skippedFiles(report),
  );
}

export function testReport(report) {
  const tile = ({ file }) =>
    h(
      ".tile",
      h(".pair", h("img", { src: report.pictures[file], alt: "" })),
      h("footer", h("span.caption", { title: file }, file)),
    );
  const open = (label, answer) =>
    answer === label
      ? h("p", "Only the pictures of mistakes are kept from a test set.")
      : tiles(
          report.mistakes.filter((mistake) => mistake.label === label && mistake.answer === answer),
          tile,
        );
  const unsure =
    report.not_known > 0 && notice("warning", `It was not sure of ${count(report.not_known, "picture")}.`);
  return h(".stack", scoreView(report, "test pictures", open), unsure, skippedFiles(report));
}

function scoreView(score, what, open, action) {
  const headline = h(
    "div",
    h("p.figure", `${percent(score.error)} wrong`),
    h("p.muted", `${score.wrong} of ${score.total.toLocaleString("en")} ${what}`),
  );
  const rows = score.classes.map(({ label, total, wrong }) => [label, total, wrong, percent(wrong / total)]);
  const caption = h(
    "p.small.muted",
    "Rows are the true classes, and columns the answers. A cell opens its pictures.",
  );
  return [
    h(".row.spread", headline, action),
    h(
      ".columns",
      h(".stack.tight", matrix(score, open), caption),
      table(["Class", "Pictures", "Wrong", "Error"], rows),
    ),
  ];
}

function matrix({ classes, confusions }, open) {
  const confused = [...new Set(confusions.flatMap(({ label, answer }) => [label, answer]))];
  const kept = new Set(confused.slice(0, MATRIX_CLASSES));
  const rows = classes.filter(({ label }) => classes.length <= MATRIX_CLASSES || kept.has(label));
  const columns = [...new Set([...rows.map(({ label }) => label), ...kept])];
  const counts = new Map(
    confusions.map(({ label, answer, count }) => [JSON.stringify([label, answer]), count]),
  );

  function cell({ label, total, wrong }, answer) {
    const n = answer === label ? total - wrong : counts.get(JSON.stringify([label, answer]));
    if (!n) return h("td", h("span", "·"));
    const title = `${label} answered ${answer ?? NO_MARK}`;
    const show = async () => void dialog({ title, body: await open(label, answer), wide: true });
    return h(
      "td",
      Object.assign(button(answer === label ? "right" : "", n, show), { ariaLabel: `${title}: ${n}`, title }),
    );
  }
  const head = h(
    "tr",
    h("td"),
    columns.map((label) => h("th", { scope: "col" }, label ?? NO_MARK)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      h("th", { scope: "row" }, row.label),
      columns.map((answer) => cell(row, answer)),
    ),
  );
  return h(".scroll", h("table.matrix", h("thead", head), h("tbody", body)));
}

/** A sample, with a way to give it the label that the model thinks it has. */
function sampleTile(model, { file, label, answer }) {
  const doubted = answer != null && answer !== label;
  const fix = button("quiet.small", `Move to ${answer}`, async () => {
    await api("POST", "admin/samples/move", {
      query: { model: model.name, label: answer },
      json: { files: [file] },
    });
    fix.replaceWith(h("span.badge.good", "Moved; train again"));
  });
  return h(
    ".tile",
    pair(model, file),
    h(
      "footer",
      h("p", doubted ? ["In ", h("b", label), ", looks like ", h("b", answer)] : label),
      doubted && fix,
    ),
  );
}

const skippedFiles = ({ skipped }) =>
  listing(
    `${count(skipped.length, "file")} skipped`,
    skipped.map(({ file, reason }) => `${file}: ${reason}`),
  );
const listing = (title, lines) =>
  lines.length > 0 &&
  h(
    "details",
    h("summary", title),
    h(
      "ul.small",
      lines.slice(0, LISTED).map((line) => h("li", line)),
    ),
  );
