// The list of projects, and making a new one.

import { api } from "../lib/api.js";
import { count, empty, field, fill, h } from "../lib/dom.js";
import { attempt } from "../lib/feedback.js";
import { coverageBar } from "./parts.js";
import { link, projectPath } from "./project.js";

export async function projectList() {
  const { projects } = await api("GET", "admin/projects");
  const name = h("input", { required: true, autocomplete: "off", "data-focus": !projects.length });
  const create = attempt(async () => {
    const project = name.value.trim().normalize();
    await api("POST", projectPath(project));
    sessionStorage.removeItem(`glyphann-undo:${project}`);
    location.hash = link({ project });
  });
  const none = empty("No projects yet", "A project holds one book, or any pages in one typeface.");
  return [
    h(
      "header.row.spread",
      h(
        ".stack.tight",
        h("h1", "The desk"),
        h(
          "p.lead",
          "From scans to proofread text, with no transcript: label each shape once, train, and fix what is left.",
        ),
      ),
      h("form.row.bottom", { onsubmit: create }, field("New project", name), h("button.primary", "Create")),
    ),
    projects.length ? h(".projects", projects.map(card)) : h(".card", none),
  ];
}

function card(project) {
  const details = h(".stack.tight");
  api("GET", projectPath(project)).then(
    ({ pages, fixes, coverage }) =>
      fill(
        details,
        h("p.muted", `${count(pages, "page")}, ${count(fixes, "fix", "fixes")}`),
        coverageBar(coverage),
      ),
    (error) => fill(details, h("p.muted", error.message)),
  );
  return h("a.card.stack.tight", { href: link({ project }) }, h("h2", project), details);
}
