// Bitmaps on the page: a picture of one, and a grid to edit one with.

import { fill, h } from "../lib/dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Black on nothing, which the class `ink` turns over in the dark scheme. */
export function glyph(bitmap, width) {
  const image = new ImageData(width, bitmap.length / width);
  bitmap.forEach((ink, place) => (image.data[4 * place + 3] = 230 * Math.min(ink, 1)));
  const canvas = h("canvas.glyph.ink", { width, height: image.height, "aria-hidden": "true" });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** Make `board` edit `bitmap` in place, by pointer or by arrows and space. It calls `changed()` each time. */
export function edit(board, bitmap, width, changed) {
  const cells = bitmap.map((ink, place) =>
    h("button", {
      type: "button",
      tabindex: place ? -1 : 0,
      "aria-pressed": String(ink === 1),
      "aria-label": `Row ${Math.floor(place / width) + 1}, column ${(place % width) + 1}`,
    }),
  );
  let brush = null;

  function set(place, ink) {
    if (place < 0 || bitmap[place] === ink) return;
    bitmap[place] = ink;
    cells[place].ariaPressed = String(ink === 1);
    changed();
  }
  const under = (event) => cells.indexOf(document.elementFromPoint(event.clientX, event.clientY));

  board.onpointerdown = (event) => {
    if (event.button === 0 && under(event) >= 0) set(under(event), (brush = 1 - bitmap[under(event)]));
  };
  board.onpointermove = (event) => {
    if (!event.buttons) brush = null;
    if (brush !== null) set(under(event), brush);
  };
  board.onclick = (event) => {
    const place = cells.indexOf(event.target);
    if (event.detail === 0) set(place, 1 - bitmap[place]); // by keyboard; a pointer has done its work
  };
  board.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key];
    const next = cells[cells.indexOf(event.target) + across + down * width];
    if (!next) return;
    for (const cell of cells) cell.tabIndex = cell === next ? 0 : -1;
    next.focus();
  };
  board.style.setProperty("--width", width);
  fill(board, cells);
}
