// The one cell of the wall that the pointer or the keyboard is on.

import { clamp, el, fill, style } from "../dom.js";
import { tile, tileKey } from "../list/tile.js";
import { selection } from "../selection/selection.js";

// A cell lower than this, in pixels, has no room for a name and buttons, and is shown enlarged.
const SMALLEST_ROOMY = 84;
const ENLARGED_SIDE = 170;
const SHAPES = [0.6, 1.8];
const GAP = 10;

/** A cursor outlines a cell, and puts the grid's own tile for that photo on or beside it. */
export class Cursor {
  #outline = el(".outline");
  #key = null;
  #tile = null;

  /** Only a cursor with `isTabStop` can take the focus. */
  constructor(list, camera, { isTabStop }) {
    Object.assign(this, { list, camera, isTabStop });
    const role = isTabStop ? { role: "list", "aria-label": "Photos" } : { "aria-hidden": "true" };
    this.element = el(`.wall-cursor.${isTabStop ? "keyboard" : "pointer"}`, role);
  }

  focus() {
    this.#tile?.firstChild.focus({ preventScroll: true });
  }

  /** Moves to the photo with this index, and hides if there is none. */
  show(index) {
    const photo = this.list.photos[index];
    this.element.hidden = !photo;
    if (!photo) return;
    if (this.#key !== tileKey(photo)) this.#replaceTile(photo);
    const cell = this.camera.boxOf(index);
    const isEnlarged = cell.height < SMALLEST_ROOMY;
    style(this.#outline, cell);
    style(this.#tile, isEnlarged ? this.#beside(cell, photo) : cell);
    this.#tile.classList.toggle("enlarged", isEnlarged);
    this.#tile.ariaPosInSet = index + 1;
    this.#tile.ariaSetSize = this.list.photos.length;
    this.#tile.children[1].ariaChecked = selection.has(photo);
  }

  #replaceTile(photo) {
    const hadFocus = this.element.contains(document.activeElement);
    [this.#key, this.#tile] = [tileKey(photo), tile(photo, this.list)];
    for (const control of this.#tile.querySelectorAll("a, button")) {
      control.tabIndex = this.isTabStop ? 0 : -1;
    }
    fill(this.element, this.#outline, this.#tile);
    if (hadFocus) this.focus();
  }

  /** Returns a box in the photo's own shape above the cell, or below it if there is no room. */
  #beside(cell, photo) {
    const shape = Math.sqrt(clamp(photo.width / photo.height || 1, ...SHAPES));
    const [width, height] = [ENLARGED_SIDE * shape, ENLARGED_SIDE / shape];
    const above = cell.top - GAP - height;
    const left = clamp(cell.left + (cell.width - width) / 2, 0, this.camera.room.width - width);
    return { left, top: above >= 0 ? above : cell.top + cell.height + GAP, width, height };
  }
}
