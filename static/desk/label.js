// Step 4: labelling clusters. Type, Enter, next.

import { count, empty, fill, h } from "../lib/dom.js";
import { attempt, button, toast } from "../lib/feedback.js";
import { keyList, onKeys } from "../read/keys.js";
import { clusterList } from "./clusters.js";
import { contextLine, memberGrid } from "./members.js";
import { palette } from "./palette.js";
import { PLAIN_INPUT, coverageBar, glyphPicture, onceShown, onward } from "./parts.js";

const ENOUGH = 0.98; // the share of glyphs from which training is the better use of time

export async function labelStep(project, signal, place) {
  const underWay = () => project.isBusy("load") && project.overview.coverage.glyphs > 0; // no need to wait
  await project.catchUp("segment", () => underWay() || project.pages.every((page) => page.segmented), signal);
  const input = h("input.answer", {
    ...PLAIN_INPUT,
    "aria-label": "Label",
    enterkeyhint: "next",
    "data-focus": true,
  });
  const [portrait, about, progress] = [h(".portrait"), h("p.muted", { role: "status" }), h("div")];
  const context = contextLine(project);
  const members = memberGrid(project, {
    context,
    remove: (glyphs) => change("POST", "remove", { json: { glyphs } }, true),
    input,
  });
  const list = clusterList(project, (id) => project.inTurn(() => show(id)));
  const next = onward(project, "train", "Train");
  let [cluster, pending] = [null, false];

  /** The cluster with that id, or else the next. */
  async function show(id) {
    const [now, wanted] = await Promise.all([
      project.call("GET", "/next"),
      id && project.call("GET", `/clusters/${id}`).catch((error) => void toast("warning", error.message)),
    ]);
    cluster = wanted || now.cluster;
    fill(progress, coverageBar(now.coverage));
    next.classList.toggle("primary", now.coverage.covered >= ENOUGH * now.coverage.glyphs);
    [work.hidden, finished.hidden] = [!cluster, Boolean(cluster)];
    list.update(cluster?.id);
    if (!cluster) return next.focus();
    const { size, label, guess, typical } = cluster;
    const state =
      label === null
        ? guess
          ? "Enter accepts the guess"
          : "Type what it is"
        : label
          ? "Labelled already"
          : "Not a glyph";
    fill(portrait, glyphPicture(typical.picture, "The cluster's typical glyph"));
    fill(about, h("strong", count(size, "glyph")), ` · ${state}`);
    work.dataset.cluster = cluster.id;
    context.show(cluster.context);
    members.show(cluster);
    input.value = label ?? guess ?? "";
    ready();
  }

  function ready() {
    input.focus();
    input.select();
  }

  /** One change at a time: a second Enter must not label a cluster that nobody has seen yet. */
  async function change(method, path, options, stay = false) {
    if (pending || !cluster) return;
    const { id } = cluster;
    pending = true;
    try {
      await project.inTurn(() => project.act(method, `/clusters/${id}/${path}`, options, { cluster: id }));
      await show(stay && id);
    } catch (error) {
      if (error.status === 409 || error.status === 404) await show(id);
      throw error;
    } finally {
      pending = false;
    }
  }

  const setLabel = (label) => change("PUT", "label", { json: { label, was: cluster?.label } });
  const submit = () => (input.value.trim() ? setLabel(input.value) : input.focus());
  const skip = () => (cluster?.label === null ? change("POST", "skip") : show());
  const join = (side) => () => change("POST", "join", { query: { side } });
  const form = h(
    "form.asking",
    { onsubmit: attempt(submit) },
    portrait,
    h(
      ".stack.tight",
      about,
      h(
        ".row",
        input,
        h("button.primary", "Label"),
        button("", "Characters", () => void palette(input)),
      ),
      h(
        ".row.lesser",
        button("quiet.small", "Not a glyph", () => setLabel("")),
        button("quiet.small", "Skip", skip),
        button("quiet.small", "Undo", project.undo),
        h(
          "span.half",
          h("span.muted", "Half a letter? Join"),
          button("quiet.small", "left", join("before")),
          button("quiet.small", "right", join("after")),
        ),
      ),
    ),
  );
  const keys = keyList({
    Enter: "Label",
    "Ctrl+Enter": "Not a glyph",
    "Shift+Enter": "Skip",
    "Ctrl+Z": "Undo",
    F2: "Characters",
    "↓": "Members",
    Space: "Choose",
    Del: "Remove strays",
    "↑": "Labels so far",
  });
  const work = h(
    "section.card.stack",
    { "aria-label": "Cluster" },
    form,
    context.element,
    members.element,
    keys,
  );
  const finished = h(
    ".card",
    empty("Nothing is left to label", "Look over the labels for slips, or go on and train."),
  );

  onKeys(input, { ArrowDown: members.focus, ArrowUp: list.focus }, signal);
  onKeys(
    document,
    {
      "Ctrl+Enter": () => setLabel(""),
      "Shift+Enter": skip,
      "Ctrl+Z": project.undo,
      F2: () => palette(input),
      Escape: ready,
    },
    signal,
  );
  await show(place.cluster);
  onceShown(() => (cluster ? input.select() : next.focus()), signal);
  return h(".bench.labelling", h("div", work, finished), h(".card.stack", progress, next, list.element));
}
