// Boxes over a picture that the user can add and remove: for cutting a sheet, and for cropping by hand.

import { count, fill, h, svg } from "../lib/dom.js";
import { dialog } from "../lib/feedback.js";

const CLICK = 6; // screen pixels; a shorter drag is a click

/** `submit(crops)` gets each box as "x,y,width,height". With `single`, a new box replaces the old. */
export function editBoxes({ title, action, picture, width, height, boxes, single = false, submit }) {
  const [layer, tally] = [svg("g"), h("strong", { role: "status" })];
  const image = svg("image", { href: picture, width, height, preserveAspectRatio: "none" });
  const board = svg("svg.boxes", { viewBox: `0 0 ${width} ${height}` }, image, layer);
  let start = null;

  function draw(draft) {
    const shapes = (draft ? [...boxes, draft] : boxes).map((box, i) => {
      const [x, y, w, h] = box;
      const onkeydown = ({ key }) => ["Delete", "Backspace", "Enter"].includes(key) && remove(box, i);
      return svg("rect", {
        x,
        y,
        width: w,
        height: h,
        tabindex: 0,
        role: "button",
        "aria-label": `Remove box ${i + 1}`,
        onkeydown,
      });
    });
    fill(layer, shapes);
    tally.textContent = `${count(boxes.length, "box", "boxes")}. `;
  }

  function remove(box, focus) {
    boxes = boxes.filter((other) => other !== box);
    draw();
    layer.children[focus]?.focus();
  }

  function point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
    return [Math.round(Math.min(Math.max(x, 0), width)), Math.round(Math.min(Math.max(y, 0), height))];
  }

  function dragged(event) {
    const [[x0, y0], [x1, y1]] = [point(start), point(event)];
    return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
  }

  board.onpointerdown = (event) => {
    start = event;
    board.setPointerCapture(event.pointerId);
  };
  board.onpointermove = (event) => start && draw(dragged(event));
  board.onpointerup = (event) => {
    if (!start) return;
    const box = dragged(event);
    if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < CLICK) {
      remove(boxes.findLast((other) => holds(other, point(event))));
    } else if (box[2] && box[3]) {
      boxes = [...boxes.filter(([x, y, w, h]) => !single && !holds(box, [x + w / 2, y + h / 2])), box];
    }
    start = null;
    draw();
  };
  draw();

  const advice = single
    ? "Drag a box around the mark."
    : "Click a box to remove it. Drag a new one to add a mark, or to replace the boxes inside it.";
  return dialog({
    title,
    action,
    wide: true,
    body: [h("p.muted", !single && tally, advice), board],
    submit() {
      if (!boxes.length) throw new Error("Drag a box around a mark first.");
      return submit(boxes.map(String));
    },
  });
}

const holds = ([x, y, width, height], [px, py]) => px >= x && px <= x + width && py >= y && py <= y + height;
