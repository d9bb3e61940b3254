// Offering to carry a fix to the glyphs that look the same and were read the same.

import { count, fill, h } from "../lib/dom.js";
import { button, dialog, toast } from "../lib/feedback.js";
import { choosable, glyphPicture, grid, idsOf } from "./parts.js";

const GLIMPSE = 5; // glyphs shown in the offer itself

/** `applied()` runs after glyphs were fixed. */
export function lookAlikes(project, applied) {
  const element = h(".offer", { role: "status", hidden: true });
  let [offers, fresh] = [[], false];

  function render() {
    element.hidden = !offers.length;
    if (!offers.length) return;
    const [{ was, text, glyphs, members }] = offers;
    const dismiss = button("quiet.small", "×", () => (offers.shift(), render()));
    dismiss.ariaLabel = "Leave the look-alikes";
    fill(
      element,
      h(
        "span.glimpse",
        members.slice(-GLIMPSE).map(({ picture }) => glyphPicture(picture)),
      ),
      h("span.grow", `${count(glyphs.length, "look-alike")} read as `, h("b.typed", was)),
      button("primary.small", ["Fix to ", h("b.typed", text)], () => void open()),
      dismiss,
    );
  }

  async function open() {
    if (!offers.length)
      return toast("warning", "Correct a glyph and press Enter first. Its look-alikes are offered then.");
    const [{ was, text, glyphs, members }] = offers;
    const tiles = fill(
      grid(".tiles", "Look-alikes"),
      members.map((member) => choosable(member, true)),
    );
    const shown =
      glyphs.length > members.length
        ? `the ${members.length} least typical of ${glyphs.length}`
        : "all of them";
    const submit = () => {
      const spared = new Set(idsOf(tiles, false));
      const json = { glyphs: glyphs.filter((id) => !spared.has(id)), text };
      return project.act("POST", "/fixes", { json }, { page: project.page.id });
    };
    const body = [
      h("p.muted", `These are ${shown}, from every page. Unchoose any that was read rightly.`),
      tiles,
    ];
    const asking = dialog({
      title: `Read “${text}” in place of “${was}”`,
      body,
      action: "Fix them",
      submit,
      wide: true,
    });
    tiles.closest("form").querySelector("button.primary").focus();
    const done = await asking;
    if (!done) return;
    offers.shift();
    render();
    await project.reload();
    await applied();
    toast("good", `Fixed ${count(done.fixed, "look-alike")}.`);
  }

  return {
    element,
    open,
    /** Whether an offer has come since this was last asked. */
    isFresh: () => [fresh, (fresh = false)][0],
    async show(changes) {
      const kinds = new Map(changes.map((change) => [`${change.was} ${change.text}`, change]));
      const find = async (change) => ({
        ...change,
        ...(await project.call("GET", `/glyphs/${change.glyph}/look-alikes`)),
      });
      offers = (await Promise.all([...kinds.values()].map(find))).filter(({ glyphs }) => glyphs.length);
      fresh = offers.length > 0;
      render();
    },
  };
}
