// Step 2: the threshold between ink and paper, with a live preview.

import { count, h, notice } from "../lib/dom.js";
import { attempt, button, toast } from "../lib/feedback.js";
import { keyList } from "../read/keys.js";
import { viewer } from "../read/viewer.js";
import { onward } from "./parts.js";
import { refresh } from "./project.js";

const [INK, PAPER] = [0xff000000, 0xffffffff];

export async function cleanStep(project, signal) {
  const { page } = project;
  const { canvas, paint, twoTone } = await preview(await project.picture(page, "evened", signal));
  const slider = h("input.grow", {
    type: "range",
    min: 1,
    max: 254,
    "aria-label": "Threshold",
    "data-focus": true,
  });
  const [number, kind] = [h("output.value"), h("span.badge")];
  const grey = h("input", { type: "checkbox", onchange: update });
  let painting = 0;

  function update() {
    number.value = slider.value;
    kind.textContent = project.page.threshold === null ? "Automatic" : "Set by hand";
    cancelAnimationFrame(painting);
    painting = requestAnimationFrame(() => paint(grey.checked ? null : Number(slider.value)));
  }

  const save = (threshold, all_pages = false) =>
    project.inTurn(async () => {
      const { revision } = project.pages.find(({ id }) => id === page.id);
      try {
        await project.call("PUT", `/pages/${page.id}/threshold`, {
          json: { threshold, revision, all_pages },
        });
      } catch (error) {
        if (error.status === 409) refresh();
        throw error;
      }
      await project.reload();
      if (threshold === null) slider.value = page.automatic;
      update();
    });

  async function saveForAll() {
    const threshold = await project.inTurn(() => project.page.threshold);
    await save(threshold, true);
    toast("good", `The threshold is ${threshold ?? "automatic"} on ${count(project.pages.length, "page")}.`);
  }

  slider.value = page.threshold ?? page.automatic;
  slider.oninput = update;
  slider.onchange = attempt(() => save(Number(slider.value)));
  update();
  const panel = h(
    ".card.stack",
    h(".row.spread", h("h2", "Threshold"), kind),
    h(".row", slider, number),
    h("p.muted", "Letters should be whole, and should not touch. Higher finds more ink."),
    twoTone && notice("warning", "This scan is black and white already, so the threshold changes nothing."),
    h(
      ".row",
      button("", "Automatic", () => save(null)),
      button("", "Use on all pages", saveForAll),
    ),
    h("label.row", grey, "Show the greys"),
    keyList({ "← →": "Threshold", "PgUp PgDn": "Turn the page" }),
  );
  return [
    h(".row.spread", project.pager(signal), onward(project, "segment", "Segment")),
    h(".bench", viewer(canvas, page).element, panel),
  ];
}

/** `paint(threshold)` shows the ink; with null it shows the page as it is. */
async function preview(src) {
  const image = h("img", { src });
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  const { width, height } = image;
  const canvas = h("canvas", { width, height, role: "img", "aria-label": "The cleaned page" });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  const colours = new Uint32Array(pixels.data.buffer);
  const greys = new Uint8Array(colours);

  function paint(threshold) {
    if (threshold === null) return context.drawImage(image, 0, 0);
    for (let at = 0; at < greys.length; at++) colours[at] = greys[at] <= threshold ? INK : PAPER;
    context.putImageData(pixels, 0, 0);
  }
  return { canvas, paint, twoTone: greys.every((grey) => grey === 0 || grey === 255) };
}
