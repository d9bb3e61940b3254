// What shows the user what a cluster is: a line of context, and its members.

import { count, fill, h, svg } from "../lib/dom.js";
import { attempt, button } from "../lib/feedback.js";
import { onKeys } from "../read/keys.js";
import { centre, padded, rect } from "../read/viewer.js";
import { choosable, grid, idsOf } from "./parts.js";

const REACH = 20; // line heights to either side of the glyph: more than any screen shows

export function contextLine(project) {
  const element = h("figure.context");
  return {
    element,
    show({ picture, width, height, box, scan_box, page, before, after }) {
      const viewBox = [centre(box)[0] - REACH * height, 0, 2 * REACH * height, height].join(" ");
      const frame = {
        viewBox,
        preserveAspectRatio: "xMidYMid slice",
        role: "img",
        "aria-label": "The glyph in its line",
      };
      const place = project.pages.findIndex(({ id }) => id === page) + 1;
      fill(
        element,
        svg(
          "svg",
          frame,
          svg("image.ink", { href: picture, width, height }),
          rect("here", padded(box, height / 20)),
        ),
        h(
          "figcaption",
          h("span", h("bdi", before)),
          h("b", "?"),
          h("span", after),
          h(
            "a.small",
            { href: project.link("segment", { page, at: centre(scan_box).join() }) },
            `Page ${place}`,
          ),
        ),
      );
    },
  };
}

/** `remove(ids)` takes strays out, and `input` is where the focus goes back to. */
export function memberGrid(project, { context, remove, input }) {
  const tiles = grid(".tiles", "Members", () => (input.focus(), input.select()));
  const removing = button("small", "Remove strays", () => remove(idsOf(tiles, true)));
  const more = button("quiet.small", "Show more", async () => {
    const query = { offset: tiles.children.length };
    add((await project.call("GET", `/clusters/${cluster.id}`, { query })).members);
  });
  const title = h("span.muted.small.grow.figures");
  let cluster;

  function add(members) {
    tiles.append(...members.map((member) => choosable(member)));
    more.hidden = tiles.children.length >= cluster.size;
    title.textContent = `${more.hidden ? "" : `${tiles.children.length} of `}${count(cluster.size, "member")}, the least typical first`;
  }

  const showContext = async ({ target }) => {
    const line = await project.call("GET", `/glyphs/${target.value}/context`);
    if (document.activeElement === target) context.show(line);
  };
  const removeChosen = ({ target }) =>
    remove(removing.disabled ? [Number(target.value)] : idsOf(tiles, true));
  tiles.addEventListener("focusin", attempt(showContext));
  tiles.addEventListener("click", () => (removing.disabled = !idsOf(tiles, true).length));
  onKeys(tiles, { Delete: removeChosen, Backspace: removeChosen });
  return {
    element: h(".stack.tight", h(".row", title, more, removing), tiles),
    focus: () => tiles.firstChild?.focus(),
    show(shown) {
      cluster = shown;
      removing.disabled = true;
      fill(tiles);
      add(cluster.members);
    },
  };
}
