// The Versions tab: list, compare, roll back and download.

import { api, download } from "../lib/api.js";
import { count, date, empty, h, percent, record, table } from "../lib/dom.js";
import { button, dialog, toast } from "../lib/feedback.js";
import { go } from "./place.js";
import { pair, tiles } from "./tiles.js";

const total = ({ samples }) => Object.values(samples).reduce((sum, n) => sum + n, 0);
const error = (version) => (version.error === null ? "not measured" : percent(version.error));

export async function versionsTab(model) {
  const query = { model: model.name };
  const { current, kept, versions } = await api("GET", "admin/versions", { query });
  if (!versions.length) return h(".card", empty("No versions yet", "Each training makes one."));

  async function rollBack(version) {
    await api("POST", "admin/rollback", { query: { ...query, version } });
    toast("good", `Version ${version} is in service.`);
    go();
  }

  const rows = versions.map((found) => {
    const { version } = found;
    const serving = version === current && !model.problem;
    const score = found.error === null ? "" : `, ${error(found)} wrong when held out`;
    return record(
      h(".row", h("strong", date(found.date)), h("code", version), serving && h("span.badge.good", "In service")),
      `${count(found.labels.length, "class", "classes")}, ${count(total(found), "sample")}${score}`,
      !serving && button("small", "Roll back", () => rollBack(version)),
      !serving &&
        found.kind === "marks" &&
        button("quiet.small", "Compare", () => compare(model, version, current)),
      button("quiet.small", "Download .ann", () => download("admin/download", { ...query, version })),
    );
  });
  return h(
    "section.card.stack",
    h("ul.records", rows),
    h(
      "p.small.muted",
      `${kept} earlier versions are kept; the one longest out of service goes first. Rolling back leaves the samples as they are.`,
    ),
  );
}

async function compare(model, first, second) {
  const { versions, compared, wrong, differences } = await api("GET", "admin/compare", {
    query: { model: model.name, first, second },
  });
  const labels = [...new Set(versions.flatMap((version) => version.labels))];
  const samples = (version, label) =>
    version.labels.includes(label)
      ? Object.hasOwn(version.samples, label)
        ? version.samples[label]
        : "inherited"
      : "not a class";
  const changed = labels.filter((label) => samples(versions[0], label) !== samples(versions[1], label));
  const rows = [
    ["Made", ...versions.map((version) => date(version.date))],
    ["Held-out error", ...versions.map(error)],
    ["Samples", ...versions.map(total)],
    ...changed.map((label) => [`Samples of ${label}`, ...versions.map((version) => samples(version, label))]),
    [`Wrong of ${count(compared, "present sample")}`, ...wrong],
  ];
  const tile = ({ file, label, answers }) =>
    h(
      ".tile",
      pair(model, file),
      h("footer", h("p", h("b", label)), h("p", answers.map((answer) => answer ?? "no mark").join(" → "))),
    );
  const body = [
    table(["", first, `${second} (in service)`], rows),
    differences.length
      ? [h("h3", "Answered differently"), tiles(differences, tile)]
      : h("p.muted", "They answer these samples alike."),
  ];
  dialog({ title: "Compare versions", body, wide: true });
}
