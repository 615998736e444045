// Parts of pictures: their ids, and the rectangle that a person drags to choose one.

import { clamp, el, style } from "./dom.js";

const SUFFIX = "#crop=";
const WHOLE = [0, 0, 1, 1];
// A drag that is shorter either way, in pixels, is a slip.
const SMALLEST_PIXELS = 8;

export const isPart = (id) => id.includes(SUFFIX);
export const wholeOf = (id) => id.split(SUFFIX)[0];
/** Returns left, top, right and bottom, as fractions of the whole picture. */
export const cropOf = (id) => id.split(SUFFIX)[1]?.split(",").map(Number) ?? WHOLE;

/** Returns the id of a part of the picture with this id, which may itself be a part. */
export function partOf(id, crop) {
  const outer = cropOf(id);
  const inWhole = (side, at) => outer[at % 2] + side * (outer[2 + (at % 2)] - outer[at % 2]);
  return wholeOf(id) + SUFFIX + crop.map((side, at) => Number(inWhole(side, at).toFixed(4)));
}

/** This layer lies over a picture, and lets a person drag a rectangle on it. */
export class Marquee {
  #rectangle = el(".rectangle", { hidden: true });
  element = el(".marquee", {}, this.#rectangle);
  #start = null;
  #crop = null;

  /** `onChoose` gets the dragged rectangle. A press with no drag is a click on what lies below. */
  constructor(onChoose) {
    let wasDragged = false;
    const listen = (type, listener) =>
      this.element.addEventListener(type, (event) => {
        // The picture below would pan, zoom or be dragged out of the window.
        event.stopPropagation();
        listener?.(event);
      });
    this.element.addEventListener("click", (event) => {
      if (!wasDragged) return;
      event.stopPropagation();
      event.preventDefault();
    });
    listen("mousedown", (event) => event.preventDefault());
    listen("dblclick");
    listen("pointerdown", (event) => {
      if (event.button) return;
      this.element.setPointerCapture(event.pointerId);
      this.#start = this.#placeOf(event);
    });
    listen("pointermove", (event) => this.#start && this.#draw(this.#dragged(event) ?? this.#crop));
    listen("pointerup", (event) => {
      if (!this.#start) return;
      const crop = this.#dragged(event);
      this.show(crop ?? this.#crop);
      wasDragged = Boolean(crop);
      if (crop) onChoose(crop);
    });
    listen("pointercancel", () => this.show(this.#crop));
  }

  show(crop) {
    [this.#crop, this.#start] = [crop, null];
    this.#draw(crop);
  }

  #draw(crop) {
    this.#rectangle.hidden = !crop;
    if (!crop) return;
    const [left, top, right, bottom] = crop;
    const inset = [top, 1 - right, 1 - bottom, left].map((side) => `${100 * side}%`).join(" ");
    style(this.#rectangle, { inset });
  }

  #placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
  }

  /** Returns null while the rectangle is too small to be meant. */
  #dragged(event) {
    const [[x, y], [u, v]] = [this.#start, this.#placeOf(event)];
    const { width, height } = this.element.getBoundingClientRect();
    if (Math.min(Math.abs(u - x) * width, Math.abs(v - y) * height) < SMALLEST_PIXELS) return null;
    return [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
  }
}
