// Step 6: the text beside the scan. Enter goes from one doubtful glyph to the next.

import { count, empty, h } from "../lib/dom.js";
import { button, toast } from "../lib/feedback.js";
import { keyList, onKeys } from "../read/keys.js";
import { spread } from "../read/spread.js";
import { centre, nearest } from "../read/viewer.js";
import { lineEditor } from "./editor.js";
import { lookAlikes } from "./lookalikes.js";
import { modelChooser, modelOf } from "./models.js";
import { palette } from "./palette.js";
import { onceShown, onward } from "./parts.js";

export async function proofreadStep(project, signal, place) {
  const model = await modelOf(project);
  if (!model) {
    const advice = empty(
      "No model to read with",
      "Label some clusters, and train one.",
      onward(project, "train", "Train"),
    );
    return h(".columns.even", h(".card", advice), await modelChooser(project, "Or choose one that fits"));
  }
  const { id } = project.page;
  const isRead = (page) => page.read_with === model.version;
  const reading = project.catchUp("read", () => isRead(project.page), signal);
  const [scan] = await Promise.all([project.picture(project.page, "scan", signal), reading]);
  if (!project.pages.every(isRead) && !project.isBusy("read"))
    project.follow(await project.call("POST", "/read"));

  const proof = await project.call("GET", `/pages/${id}/text`);
  const facing = spread(proof.page, scan, (glyph) =>
    moving(() => same(glyph)).catch((error) => toast("error", error.message)),
  );
  const editor = lineEditor(facing, scan, proof.page);
  const offer = lookAlikes(project, () =>
    project.inTurn(async () => (await save(), await load(), editor.open(same(editor.glyph)))),
  );
  const tally = h("span.muted.grow.figures", { role: "status" });
  const same = (glyph) => glyph && nearest(facing.glyphs, centre(glyph.box));

  function present({ page, checked }) {
    editor.close();
    facing.show(page, checked);
    const here = facing.glyphs.filter((glyph) => glyph.doubtful).length;
    const elsewhere = project.pages.reduce((sum, other) => sum + (other.id === id ? 0 : other.doubtful), 0);
    tally.textContent = `${count(here, "doubtful glyph")} here, ${elsewhere.toLocaleString("en")} on other pages`;
  }
  const load = async () => present(await project.call("GET", `/pages/${id}/text`));

  /** With `confirm`, a doubtful word under the cursor was right as it stands. */
  async function save(confirm = false) {
    const { glyph, input } = editor;
    if (!editor.isOpen) return;
    const confirmed = confirm && glyph.doubtful ? [glyph.word] : [];
    if (!editor.changed && !confirmed.length) return;
    const json = { was: glyph.line.typed, text: input.value, confirmed };
    const back = { page: id, at: centre(glyph.box).join() };
    input.readOnly = true;
    try {
      const { changes } = await project.act("PUT", `/pages/${id}/lines/${glyph.line.number}`, { json }, back);
      if (changes.length) await offer.show(changes);
      await load();
    } catch (error) {
      if (error.status !== 409) throw error;
      await load();
      editor.open(same(glyph));
      throw new Error(`${error.message} You typed: ${json.text}`);
    } finally {
      input.readOnly = false;
    }
  }

  /** Save the line, and then edit the glyph that `choose(the last one)` gives. */
  const moving = (choose, confirm) =>
    project.inTurn(async () => {
      await save(confirm);
      if (signal.aborted) return;
      const last = same(editor.glyph);
      editor.open((await choose(last)) ?? last);
    });

  async function nextDoubtful(last) {
    const found = facing.glyphs.slice(facing.glyphs.indexOf(last) + 1).find((glyph) => glyph.doubtful);
    if (found) return found;
    await project.reload();
    const at = project.pages.indexOf(project.page);
    const later = [...project.pages.slice(at + 1), ...project.pages.slice(0, at)].find(
      (page) => page.doubtful,
    );
    const earlier = facing.glyphs.find((glyph) => glyph.doubtful);
    // An offer stays in view until the next Enter.
    if (later && !offer.isFresh()) project.go("proofread", { page: later.id });
    else if (!later && !earlier) toast("good", "No doubtful glyphs are left.");
    return later ? null : earlier;
  }

  const toLine = (by) => () =>
    moving((last) => last && nearest(facing.lines[last.line.number + by]?.glyphs ?? [], centre(last.box)));
  const skip = () => moving(nextDoubtful);
  const undo = () => (editor.changed ? editor.open(editor.glyph) : project.undo());
  const enter = () => moving(nextDoubtful, true);
  const characters = () => editor.isOpen && void palette(editor.input);
  onKeys(
    editor.input,
    { Enter: enter, ArrowUp: toLine(-1), ArrowDown: toLine(1), Escape: () => editor.open(editor.glyph) },
    signal,
  );
  onKeys(document, { "Shift+Enter": skip, "Ctrl+Enter": offer.open, "Ctrl+Z": undo, F2: characters }, signal);
  // Leaving by any way keeps what was typed.
  const keep = () => project.inTurn(save).catch((error) => toast("error", error.message));
  signal.addEventListener("abort", () => keep());
  document.addEventListener("visibilitychange", () => editor.changed && moving((last) => last), { signal });
  addEventListener("beforeunload", (event) => editor.changed && event.preventDefault(), { signal });

  present(proof);
  onceShown(() => {
    const wanted = place.at && nearest(facing.glyphs, place.at.split(",").map(Number));
    editor.open(wanted || (facing.glyphs.find((glyph) => glyph.doubtful) ?? facing.glyphs[0]));
  }, signal);
  const actions = [
    button("primary", "Save and next", enter),
    button("", "Next doubtful", skip),
    button("", "Characters", characters),
    button("quiet", "Undo", undo),
  ];
  return [
    h(".row.proofreading", project.pager(signal), actions, tally, onward(project, "export", "Export")),
    h(".proofing", facing.element, offer.element),
    keyList({
      Enter: "Save or confirm, and go on",
      "Shift+Enter": "Next doubtful",
      "↑ ↓": "Lines",
      "Ctrl+Enter": "Fix look-alikes",
      "Ctrl+Z": "Undo",
      F2: "Characters",
      "PgUp PgDn": "Pages",
    }),
  ];
}
