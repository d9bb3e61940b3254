// A drawing pad for a mouse, pen or finger.

const PEN = 1 / 45; // of the pad's height
const INK = "#1f2422";

export class Pad {
  #strokes = [];
  #pointer = null;

  /** `onchange` is called as the drawing grows, and when it is undone or cleared. */
  constructor(canvas, onchange = () => {}) {
    this.canvas = canvas;
    this.onchange = onchange;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || this.#pointer !== null) return;
      this.#pointer = event.pointerId;
      canvas.setPointerCapture(event.pointerId);
      this.#strokes.push([]);
      this.#extend(event);
    });
    canvas.addEventListener(
      "pointermove",
      (event) => event.pointerId === this.#pointer && this.#extend(event),
    );
    canvas.addEventListener("lostpointercapture", (event) => {
      if (event.pointerId === this.#pointer) this.#pointer = null;
    });
    this.#paint();
  }

  get isBlank() {
    return this.#strokes.length === 0;
  }

  undo() {
    this.#keep(this.#strokes.slice(0, -1));
  }

  clear() {
    this.#keep([]);
  }

  /** The drawing as a PNG. */
  picture() {
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  #extend({ clientX, clientY }) {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    const scale = this.canvas.width / width;
    this.#strokes.at(-1)?.push([(clientX - left) * scale, (clientY - top) * scale]);
    this.#keep(this.#strokes);
  }

  #keep(strokes) {
    this.#strokes = strokes;
    this.#paint();
    this.onchange();
  }

  #paint() {
    const { width, height } = this.canvas;
    const pen = this.canvas.getContext("2d");
    Object.assign(pen, {
      fillStyle: "#fff",
      strokeStyle: INK,
      lineWidth: height * PEN,
      lineCap: "round",
      lineJoin: "round",
    });
    pen.fillRect(0, 0, width, height);
    pen.beginPath();
    for (const points of this.#strokes) {
      pen.moveTo(points[0][0] - 0.1, points[0][1]); // so that a tap leaves a dot
      for (const [x, y] of points) pen.lineTo(x, y);
    }
    pen.stroke();
  }
}
