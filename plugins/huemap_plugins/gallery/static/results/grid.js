// A justified grid that holds elements only for the photos near the screen.

import { giveFeedback, takesFeedback } from "../actions.js";
import { clamp, el, style } from "../dom.js";
import { load } from "../previews.js";
import { justify } from "./justify.js";
import { tile } from "./tile.js";

// Previews are 256 pixels long, and look soft if shown much larger.
const ROW_HEIGHTS = [104, 172];
const ROWS_A_WIDTH = 4.5;
const MARGIN_SCREENS = 0.6;
const LOOKAHEAD_SCREENS = 2;

export class Grid {
  photos = [];
  #boxes = [];
  #tiles = new Map();
  // The one tile that Tab stops at.
  #active = 0;
  #list = el(".grid", { role: "list", "aria-label": "Photos" });
  element = el(".scroller", { tabindex: -1, onscroll: () => this.draw() }, this.#list);

  constructor(selection, onNearEnd, signal) {
    Object.assign(this, { selection, onNearEnd });
    this.#list.addEventListener("keydown", (event) => this.#onKey(event));
    this.#list.addEventListener("focusin", ({ target }) => {
      this.#active = this.indexOf(target.closest(".tile").dataset.id);
      this.draw();
    });
    const sizes = new ResizeObserver(() => this.#layOut());
    sizes.observe(this.element);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  /** With `top`, they are another query's photos; without, more of the same. */
  show(photos, top) {
    const hadFocus = this.#list.contains(document.activeElement);
    this.photos = photos;
    this.#active = clamp(top === undefined || hadFocus ? this.#active : 0, 0, photos.length - 1);
    this.#layOut(top);
    if (hadFocus && top !== undefined) this.focus(this.#active);
  }

  indexOf(id) {
    return this.photos.findIndex((photo) => photo.id === id);
  }

  focus(index, options) {
    if (!this.photos[index]) return;
    this.#active = index;
    this.draw();
    const anchor = this.#tiles.get(keyOf(this.photos[index])).firstChild;
    anchor.focus({ preventScroll: true, ...options });
    anchor.scrollIntoView({ block: "nearest" });
  }

  retryPreviews() {
    for (const element of this.#tiles.values()) {
      const image = element.querySelector("img:not([src])");
      if (image) load(image, this.photos[this.indexOf(element.dataset.id)]);
    }
  }

  draw() {
    const { scrollTop, clientHeight } = this.element;
    const margin = clientHeight * MARGIN_SCREENS;
    const near = new Map();
    this.#boxes.forEach(({ top, height }, index) => {
      const isNear = top + height > scrollTop - margin && top < scrollTop + clientHeight + margin;
      if (isNear || index === this.#active) near.set(keyOf(this.photos[index]), index);
    });
    const [before, focused] = [this.#tiles, document.activeElement];
    this.#tiles = new Map();
    for (const [key, index] of near) {
      this.#tiles.set(key, before.get(key) ?? tile(this.photos[index], this.selection));
    }
    // Taking the focus away fires events, so the new tiles are on record first.
    for (const [key, element] of before) if (!near.has(key)) element.remove();
    let next = this.#list.firstChild;
    for (const [key, element] of this.#tiles) {
      if (element === next) next = next.nextSibling;
      else this.#list.insertBefore(element, next);
      this.#dress(element, near.get(key));
    }
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    const last = this.#boxes.at(-1);
    if (last?.top < scrollTop + clientHeight * (1 + LOOKAHEAD_SCREENS)) this.onNearEnd();
  }

  #dress(element, index) {
    style(element, this.#boxes[index]);
    element.ariaPosInSet = index + 1;
    element.ariaSetSize = this.photos.length;
    element.children[1].ariaChecked = this.selection.has(this.photos[index]);
    for (const control of element.querySelectorAll("a, button")) {
      control.tabIndex = index === this.#active ? 0 : -1;
    }
  }

  #layOut(top) {
    const width = this.#list.clientWidth || 1;
    this.#boxes = justify(this.photos, width, clamp(width / ROWS_A_WIDTH, ...ROW_HEIGHTS));
    const last = this.#boxes.at(-1);
    style(this.#list, { height: last ? last.top + last.height : 0 });
    if (top !== undefined) this.element.scrollTop = top;
    this.draw();
  }

  #onKey(event) {
    const { key, ctrlKey, altKey, shiftKey, target } = event;
    const [at, photo] = [this.#active, this.photos[this.#active]];
    const side = takesFeedback() && { "+": "like", "=": "like", "-": "unlike" }[key];
    const moves = {
      ArrowLeft: () => at - 1,
      ArrowRight: () => at + 1,
      ArrowUp: () => this.#inNextRow(-1),
      ArrowDown: () => this.#inNextRow(1),
      Home: () => 0,
      End: () => this.photos.length - 1,
    };
    if (ctrlKey && key === "a") this.selection.add(this.photos);
    else if (ctrlKey || altKey) return;
    else if (moves[key]) this.focus(moves[key]());
    else if (key === " " && target.matches("a")) this.selection.toggle(photo, { range: shiftKey });
    else if (side) giveFeedback(side, [photo]);
    else return;
    event.preventDefault();
  }

  /** The photo above or below the middle of the active one. */
  #inNextRow(step) {
    const from = this.#boxes[this.#active];
    const distance = (box) => Math.abs(box.left + box.width / 2 - from.left - from.width / 2);
    let at = this.#active;
    while (this.#boxes[at]?.top === from.top) at += step;
    const isNearer = (box) =>
      box?.top === this.#boxes[at].top && distance(box) < distance(this.#boxes[at]);
    while (this.#boxes[at] && isNearer(this.#boxes[at + step])) at += step;
    return at;
  }
}

/** Differs when the tile would. */
export const keyOf = ({ id, picture, offline, provisional }) =>
  `${id} ${picture} ${offline} ${provisional}`;
