// Where the wall lies on the screen. A place on it is measured in cells.

import { clamp } from "../dom.js";
import { glide, heldInFrame } from "../gestures.js";

// A wall of a few photos does not open with cells taller than this, in pixels.
const LARGEST_FITTED = 340;
// Cells stretch between these shapes to fill the room.
const CELL_SHAPES = [0.8, 1.6];

/** The camera holds the wall's zoom and position, and converts between places and pixels. */
export class WallCamera {
  // At a zoom of 1, the whole wall fits the room.
  zoom = 1;
  left = 0;
  top = 0;
  rows = 1;
  columns = 1;
  // This is a cell's width over its height.
  shape = 1;
  room = { width: 1, height: 1 };
  #stopGlide = null;

  constructor(onMove) {
    this.onMove = onMove;
  }

  /** This is the size of a cell, in pixels. */
  get cell() {
    const height = this.#fitted * this.zoom;
    return { width: height * this.shape, height };
  }

  get centre() {
    return this.placeAt(this.room.width / 2, this.room.height / 2);
  }

  get #fitted() {
    return Math.min(
      this.room.width / this.shape / this.columns,
      this.room.height / this.rows,
      LARGEST_FITTED,
    );
  }

  /** Takes on a new `room`, or new `rows` and `columns`, around the same middle. */
  reshape(changes) {
    const { centre, cell, zoom } = this;
    Object.assign(this, changes);
    const filling = this.room.width / this.columns / (this.room.height / this.rows);
    // Once zoomed, a change of shape would only move the photos that are being looked at.
    if (zoom === 1 || changes.columns) this.shape = clamp(filling, ...CELL_SHAPES);
    this.jumpTo(centre, zoom > 1 ? cell.height / this.#fitted : 1);
  }

  placeAt(x, y) {
    return { x: (x - this.left) / this.cell.width, y: (y - this.top) / this.cell.height };
  }

  /** Returns the number of the cell at a place, or -1 beside the wall. */
  cellAt({ x, y }) {
    const isInside = x >= 0 && y >= 0 && x < this.columns && y < this.rows;
    return isInside ? Math.floor(y) * this.columns + Math.floor(x) : -1;
  }

  middleOf(index) {
    return { x: (index % this.columns) + 0.5, y: Math.floor(index / this.columns) + 0.5 };
  }

  boxOf(index) {
    const [{ x, y }, { cell, left, top }] = [this.middleOf(index), this];
    return {
      left: left + (x - 0.5) * cell.width,
      top: top + (y - 0.5) * cell.height,
      ...cell,
    };
  }

  panBy(across, down) {
    this.#stopGlide?.();
    this.#settle(this.left + across, this.top + down);
  }

  /** The place under the pixel stays under it. */
  zoomBy(factor, x, y) {
    this.jumpTo(this.placeAt(x, y), this.zoom * factor, x, y);
  }

  jumpTo(place, zoom, x, y) {
    this.#stopGlide?.();
    this.#put(place, zoom, x, y);
  }

  glideTo(place, zoom = this.zoom) {
    this.#stopGlide?.();
    this.#stopGlide = glide(this, place, this.#allowed(zoom), (...step) => this.#put(...step));
  }

  /** Moves as little as brings the whole cell into view. */
  reveal(index) {
    const { left, top, width, height } = this.boxOf(index);
    const across = clamp(left, 0, this.room.width - width) - left;
    const down = clamp(top, 0, this.room.height - height) - top;
    if (Math.hypot(across, down) < 1) return;
    this.glideTo(this.placeAt(this.room.width / 2 - across, this.room.height / 2 - down));
  }

  #allowed(zoom) {
    const largest = Math.min(this.room.width / this.shape, this.room.height);
    return clamp(zoom, 1, Math.max(largest / this.#fitted, 1));
  }

  #put(place, zoom, x = this.room.width / 2, y = this.room.height / 2) {
    this.zoom = this.#allowed(zoom);
    this.#settle(x - place.x * this.cell.width, y - place.y * this.cell.height);
  }

  #settle(left, top) {
    this.left = heldInFrame(left, this.room.width - this.columns * this.cell.width);
    this.top = heldInFrame(top, this.room.height - this.rows * this.cell.height);
    this.onMove();
  }
}
