// The square that a sketch is painted on, with the pointer or the keys.

import { clamp, el, style } from "../dom.js";
import { toast } from "../toast.js";
import { MOST_POINTS, STEPS, extended } from "./strokes.js";

const PIXELS_A_STEP = 8;
const KEY_STEPS = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LABEL = "Sketch. Arrows move the brush, Space paints a dab, and Shift with an arrow a line.";

/** The pad shows strokes, and reports new ones as they are painted. */
export class SketchPad {
  #strokes = [];
  #brush = { colour: null, radius: 1 };
  #at = [STEPS / 2, STEPS / 2];
  #isPainting = false;
  #canvas = el("canvas", { width: STEPS * PIXELS_A_STEP, height: STEPS * PIXELS_A_STEP });
  #ring = el(".ring");
  #spoken = el(".unseen", { role: "status" });

  /** `onPaint(strokes, isNewStroke)` is called at every change. */
  constructor(onPaint) {
    this.onPaint = onPaint;
    const named = { tabindex: 0, role: "application", "aria-label": LABEL };
    const listeners = {
      onpointerdown: (event) => this.#onPress(event),
      onpointermove: (event) => this.#moveTo(this.#pointOf(event), this.#isPainting),
      onlostpointercapture: () => (this.#isPainting = false),
      onkeydown: (event) => this.#onKey(event),
    };
    const parts = [this.#canvas, this.#ring, this.#spoken];
    this.element = el(".pad", { ...named, ...listeners, "data-repeats": true }, parts);
  }

  /** The brush is `{colour, radius}`, as in a stroke. */
  set brush(brush) {
    this.#brush = brush;
    this.#moveTo(this.#at, false);
  }

  show(strokes) {
    this.#strokes = strokes;
    const pen = this.#canvas.getContext("2d");
    pen.reset();
    pen.scale(PIXELS_A_STEP, PIXELS_A_STEP);
    pen.translate(0.5, 0.5);
    pen.lineCap = pen.lineJoin = "round";
    for (const { colour, radius, points } of strokes) {
      pen.globalCompositeOperation = colour ? "source-over" : "destination-out";
      Object.assign(pen, { strokeStyle: colour ?? "#000", lineWidth: 2 * radius });
      pen.beginPath();
      // A line of no length would not be drawn.
      pen.moveTo(points[0][0] + 0.01, points[0][1]);
      for (const point of points) pen.lineTo(...point);
      pen.stroke();
    }
  }

  #pointOf({ clientX, clientY }) {
    const { left, top, width } = this.#canvas.getBoundingClientRect();
    return [clientX - left, clientY - top].map((pixels) => Math.floor((pixels / width) * STEPS));
  }

  #onPress(event) {
    if (event.button || !event.isPrimary) return;
    this.element.setPointerCapture(event.pointerId);
    this.#moveTo(this.#pointOf(event), false);
    this.#isPainting = this.#dab();
  }

  #onKey(event) {
    const [step, isDab] = [ARROWS[event.key], [" ", "Enter"].includes(event.key)];
    if (event.altKey || event.ctrlKey || !(step || isDab)) return;
    event.preventDefault();
    const hasPainted = (isDab || event.shiftKey) && this.#dab();
    if (!step) return;
    const to = this.#at.map((at, axis) => at + KEY_STEPS * step[axis]);
    this.#moveTo(to, hasPainted);
    const [across, down] = this.#at.map((at) => Math.round((100 * at) / STEPS));
    this.#spoken.textContent = `${across}% across, ${down}% down`;
  }

  /** Begins a stroke where the brush is, and returns whether there was room for it. */
  #dab() {
    return this.#paint([...this.#strokes, { ...this.#brush, points: [this.#at] }], true);
  }

  #moveTo(point, isPainting) {
    this.#at = point.map((at) => clamp(at, 0, STEPS - 1));
    const percent = (steps) => `${(100 * steps) / STEPS}%`;
    const [left, top] = this.#at.map((at) => percent(at + 0.5));
    style(this.#ring, { left, top, width: percent(2 * this.#brush.radius) });
    const last = this.#strokes.at(-1);
    const longer = isPainting && last && extended(last, this.#at);
    if (longer && longer !== last) this.#paint(this.#strokes.with(-1, longer), false);
  }

  #paint(strokes, isNewStroke) {
    const hasRoom = strokes.reduce((sum, { points }) => sum + points.length, 0) <= MOST_POINTS;
    if (hasRoom) this.onPaint(strokes, isNewStroke);
    else toast("The sketch is full: undo a stroke, or clear it");
    return hasRoom;
  }
}
