// Where the map lies on the screen. A place on it is a pair of fractions, each from 0 to 1.

import { clamp } from "../dom.js";
import { glide, heldInFrame } from "../gestures.js";

// A node's size is the side of a square of its area, in pixels.
const SMALLEST_NODE = 60;
const LARGEST_NODE = 215;
// From this size, a node of the last level shows every one of its photos. It can then grow until
// each photo of the fullest node has that size too, up to a limit.
const EVERY_PHOTO_FROM = 140;
const LARGEST_FULL_NODE = 2400;
// The map takes the window's shape, as far as photos have such shapes.
const SHAPES = [9 / 16, 2];
// Zoom 1 fits the window. Further out, colour tiles take the photos' place.
const FARTHEST = 0.75;
const PHOTOS_FROM = 0.9;

/** The camera holds the map's zoom and position, and converts between places and pixels. */
export class Camera {
  zoom = 1;
  left = 0;
  top = 0;
  levels = 1;
  shape = 1;
  // The most photos that a node of the last level has.
  fullest = 1;
  #fitted = 1;
  #stopGlide = null;

  constructor(viewport, onMove) {
    Object.assign(this, { viewport, onMove });
  }

  get width() {
    return this.#fitted * this.zoom * Math.sqrt(this.shape);
  }

  get height() {
    return this.width / this.shape;
  }

  get level() {
    const finest = Math.floor(Math.log2((this.#fitted * this.zoom) / SMALLEST_NODE));
    return clamp(finest, 1, this.levels);
  }

  get showsPhotos() {
    return this.zoom >= PHOTOS_FROM;
  }

  get nodeSize() {
    return (this.#fitted * this.zoom) / 2 ** this.level;
  }

  get showsEveryPhoto() {
    return this.showsPhotos && this.level === this.levels && this.nodeSize >= EVERY_PHOTO_FROM;
  }

  get centre() {
    return this.placeAt(this.room.width / 2, this.room.height / 2);
  }

  placeAt(x, y) {
    return { x: (x - this.left) / this.width, y: (y - this.top) / this.height };
  }

  /** Returns the node of the present level at a place, if there is one. */
  nodeAt({ x, y }) {
    const [level, isInside] = [this.level, Math.min(x, y) >= 0 && Math.max(x, y) < 1];
    const [row, column] = [y, x].map((part) => Math.floor(part * 2 ** level));
    return isInside ? { level, row, column } : null;
  }

  /** Returns the pixels of a square of `span` nodes a side. */
  boxOf({ level, row, column }, span = 1) {
    const [width, height] = [this.width, this.height].map((side) => side / 2 ** level);
    const corner = { left: this.left + column * width, top: this.top + row * height };
    return { ...corner, width: width * span, height: height * span };
  }

  /** Returns a zoom well inside those that show the level. */
  zoomFor(level) {
    return Math.max(1, (1.5 * SMALLEST_NODE * 2 ** level) / this.#fitted);
  }

  /** Fits the map to the whole view; the viewport is smaller while a node's panel is open. */
  measure(view) {
    this.room = { width: this.viewport.clientWidth, height: this.viewport.clientHeight };
    this.shape = Number(clamp(view.clientWidth / view.clientHeight || 1, ...SHAPES).toFixed(2));
    const width = Math.min(view.clientWidth, view.clientHeight * this.shape) || 1;
    this.#fitted = Math.min(width / Math.sqrt(this.shape), LARGEST_NODE * 2 ** this.levels);
    this.zoom = this.#allowed(this.zoom);
    this.#settle();
  }

  panBy(across, down) {
    this.#stopGlide?.();
    this.left += across;
    this.top += down;
    this.#settle();
  }

  /** The place under the pixel stays under it. */
  zoomBy(factor, x, y) {
    this.#stopGlide?.();
    this.#put(this.placeAt(x, y), this.zoom * factor, x, y);
  }

  jumpTo(place, zoom) {
    this.#stopGlide?.();
    this.#put(place, zoom);
  }

  glideTo(place, zoom = this.zoom) {
    this.#stopGlide?.();
    this.#stopGlide = glide(this, place, this.#allowed(zoom), (...step) => this.#put(...step));
  }

  #allowed(zoom) {
    const largest = clamp(
      EVERY_PHOTO_FROM * Math.sqrt(this.fullest),
      LARGEST_NODE,
      LARGEST_FULL_NODE,
    );
    return clamp(zoom, FARTHEST, (largest * 2 ** this.levels) / this.#fitted);
  }

  #put(place, zoom, x = this.room.width / 2, y = this.room.height / 2) {
    this.zoom = this.#allowed(zoom);
    this.left = x - place.x * this.width;
    this.top = y - place.y * this.height;
    this.#settle();
  }

  #settle() {
    this.left = heldInFrame(this.left, this.room.width - this.width);
    this.top = heldInFrame(this.top, this.room.height - this.height);
    this.onMove();
  }
}

export const middleOf = ({ level, row, column }) => ({
  x: (column + 0.5) / 2 ** level,
  y: (row + 0.5) / 2 ** level,
});
