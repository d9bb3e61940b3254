// The desk's frame: which project and step are shown, and the way between the steps.

import { $, empty, fill, h } from "../lib/dom.js";
import { cleanStep } from "./clean.js";
import { exportStep } from "./export.js";
import { labelStep } from "./label.js";
import { loadStep } from "./load.js";
import { Project } from "./project.js";
import { projectList } from "./projects.js";
import { proofreadStep } from "./proofread.js";
import { segmentStep } from "./segment.js";
import { trainStep } from "./train.js";

// Each takes the project, a signal that aborts when it is left, and the address's values.
const STEPS = {
  load: ["Load", loadStep],
  clean: ["Clean", cleanStep],
  segment: ["Segment", segmentStep],
  label: ["Label", labelStep],
  train: ["Train", trainStep],
  proofread: ["Proofread", proofreadStep],
  export: ["Export", exportStep],
};
const PATIENCE_MILLISECONDS = 400; // the old view stays this long before a spinner takes its place
const [heading, view] = [$("#heading"), $("#view")];
let project = null;
let shown = new AbortController();

async function show() {
  shown.abort();
  shown = new AbortController();
  const { signal } = shown;
  const waiting = () =>
    signal.aborted || fill(view, h(".empty.tall", h("p.spinner", "Getting the pages ready")));
  const timer = setTimeout(waiting, PATIENCE_MILLISECONDS);
  view.inert = true;
  const content = await build(signal).catch(failure);
  clearTimeout(timer);
  if (signal.aborted) return;
  view.inert = false;
  fill(view, content);
  $("[data-focus]", view)?.focus({ preventScroll: true });
  view.dispatchEvent(new Event("shown"));
}

async function build(signal) {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!place.project) {
    project = null;
    fill(heading);
    return projectList();
  }
  if (project?.name !== place.project) project = new Project(place.project);
  const open = project;
  await open.inTurn(() => Promise.all([open.reload(), open.followUnfinished()]));
  signal.throwIfAborted();
  open.step = Object.hasOwn(STEPS, place.step) ? place.step : open.overview.step;
  open.pageId = Number(place.page) || open.pageId || open.overview.page;
  // A reload goes by the project's own record of the place, not by where an undo once led.
  history.replaceState(null, "", open.link(open.step, { page: place.page }));
  showHeading(open);
  await open.call("PATCH", "", { json: { step: open.step, page: open.page?.id } });
  if (open.pages.length || open.step === "load") return STEPS[open.step][1](open, signal, place);
  const load = h("a.button.primary", { href: open.link("load") }, "Load pages");
  return h(".card", empty("No pages yet", "This step needs some.", load));
}

function showHeading(open) {
  const steps = Object.entries(STEPS).map(([step, [title]], at) =>
    h(
      "a",
      { href: open.link(step), "aria-current": step === open.step && "step" },
      h("b", at + 1),
      h("span", title),
    ),
  );
  fill(
    heading,
    h(".crumbs", h("a", { href: "#" }, "Projects"), h("h1", open.name)),
    h("nav.steps", { "aria-label": "Steps" }, steps),
  );
}

function failure(error) {
  const signedOut = error.status === 401;
  const again = h(
    "button.primary",
    { onclick: show, "data-focus": true },
    signedOut ? "Sign in" : "Try again",
  );
  const ways = h("span.row", again, project && h("a.button", { href: "#" }, "All projects"));
  return h(".card", empty(signedOut ? "Not signed in" : "This cannot be shown", error.message, ways));
}

addEventListener("hashchange", show);
// A file dropped beside a drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
