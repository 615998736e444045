// Where the large picture lies in its frame. At a scale of 1, its pixels are the screen's.

import { clamp } from "../dom.js";
import { heldInFrame } from "../gestures.js";

// A small picture is enlarged no further to fill the frame.
const LARGEST_FIT = 2;
const LARGEST_SCALE = 4;
const MARGIN = 20;

/** The zoom keeps a picture's scale and position, and takes the same gestures as the map. */
export class Zoom {
  left = 0;
  top = 0;
  // The scale that the user chose, or null while the picture is fitted to the frame.
  #chosen = null;
  #size = { width: 1, height: 1 };

  constructor(frame, onMove) {
    Object.assign(this, { frame, onMove });
  }

  get fit() {
    const room = (side) => Math.max(side - 2 * MARGIN, 1) * devicePixelRatio;
    const across = room(this.frame.clientWidth) / this.#size.width;
    const down = room(this.frame.clientHeight) / this.#size.height;
    return Math.min(across, down, LARGEST_FIT * devicePixelRatio);
  }

  get scale() {
    return this.#chosen ?? this.fit;
  }

  get isFitted() {
    return this.#chosen === null;
  }

  get width() {
    return (this.#size.width * this.scale) / devicePixelRatio;
  }

  get height() {
    return (this.#size.height * this.scale) / devicePixelRatio;
  }

  get canPan() {
    return this.width > this.frame.clientWidth || this.height > this.frame.clientHeight;
  }

  /** Fits a picture of this size. */
  reset(size = this.#size) {
    [this.#size, this.#chosen] = [size, null];
    this.settle();
  }

  placeAt(x, y) {
    return { x: (x - this.left) / this.width, y: (y - this.top) / this.height };
  }

  panBy(across, down) {
    this.left += across;
    this.top += down;
    this.settle();
  }

  /** A step that would pass 100% or the fitted size stops there. */
  zoomBy(factor, x, y) {
    const [from, to] = [this.scale, this.scale * factor];
    const passed = [1, this.fit].filter((stop) => (stop - from) * (to - stop) > 0);
    this.zoomTo(passed.length ? (factor > 1 ? Math.min : Math.max)(...passed) : to, x, y);
  }

  /** The place under the pixel stays under it. */
  zoomTo(scale, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const [place, fit] = [this.placeAt(x, y), this.fit];
    const allowed = clamp(scale, Math.min(fit, 1), Math.max(LARGEST_SCALE, 2 * fit));
    this.#chosen = allowed === fit ? null : allowed;
    this.left = x - place.x * this.width;
    this.top = y - place.y * this.height;
    this.settle();
  }

  /** Goes from the fitted size to 100%, and from any other back. */
  toggle(x, y) {
    if (this.isFitted) this.zoomTo(1, x, y);
    else this.reset();
  }

  settle() {
    this.left = heldInFrame(this.left, this.frame.clientWidth - this.width);
    this.top = heldInFrame(this.top, this.frame.clientHeight - this.height);
    this.onMove();
  }
}
