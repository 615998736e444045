// The usual presentation of a list.

import { parameters } from "../address.js";
import { clamp, el, style } from "../dom.js";
import { selection } from "../selection/selection.js";
import { reporting } from "../toast.js";
import { justify } from "./justify.js";
import { handlePhotoKey, tile, tileKey } from "./tile.js";

// Previews are 256 pixels long, and look soft if shown much larger.
const ROW_HEIGHTS = [104, 172];
const ROWS_A_WIDTH = 4.5;
const MARGIN_SCREENS = 0.6;
const LOOKAHEAD_SCREENS = 2;

/** The grid lays photos out in justified rows, and has elements only for those near the screen. */
export class Grid {
  // The list's photos as they were last laid out, and a box for each.
  #photos = [];
  #boxes = [];
  #tiles = new Map();
  // The index of the one tile that Tab stops at.
  #active = 0;
  #list;
  #rows = el(".grid", { role: "list", "aria-label": "Photos" });
  element = el(".scroller", { tabindex: -1, onscroll: () => this.#onScroll() }, this.#rows);

  constructor(list, signal) {
    this.#list = list;
    this.#rows.addEventListener("keydown", (event) => this.#onKey(event));
    this.#rows.addEventListener("focusin", ({ target }) => {
      this.#active = Math.max(this.#indexOf(target.closest(".tile").dataset.id), 0);
      this.#draw();
    });
    selection.onChange(() => this.#draw(), signal);
    const sizes = new ResizeObserver(() => this.#layOut(this.#photos, this.place));
    sizes.observe(this.element);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  /** The place is the first photo on the screen, so it holds when rows change above it. */
  get place() {
    const { scrollTop } = this.element;
    const index = this.#boxes.findIndex(({ top, height }) => top + height > scrollTop);
    if (!scrollTop || index < 0) return {};
    return { id: this.#photos[index].id, index, offset: scrollTop - this.#boxes[index].top };
  }

  show(place) {
    const { photos } = this.#list;
    const hadFocus = this.#rows.contains(document.activeElement);
    const isSameList = place === undefined;
    const followed = isSameList ? this.#list.indexOf(this.#photos[this.#active]?.id) : -1;
    const active = followed >= 0 ? followed : isSameList ? this.#active : (place?.index ?? 0);
    this.#active = clamp(active, 0, Math.max(photos.length - 1, 0));
    const focused = photos[this.#active];
    this.#layOut(photos, isSameList ? this.place : place);
    const keptFocus = isSameList && this.#rows.contains(document.activeElement);
    if (hadFocus && !keptFocus) this.#linkOf(focused)?.focus({ preventScroll: true });
  }

  focus(id) {
    this.#focusAt(this.#indexOf(id));
  }

  #indexOf(id) {
    return this.#photos.findIndex((photo) => photo.id === id);
  }

  #linkOf(photo) {
    return photo && this.#tiles.get(tileKey(photo))?.firstChild;
  }

  #focusAt(index) {
    if (!this.#photos[index]) return;
    this.#active = index;
    this.#draw();
    const link = this.#linkOf(this.#photos[index]);
    link.focus({ preventScroll: true });
    link.scrollIntoView({ block: "nearest" });
  }

  #onScroll() {
    this.#draw();
    this.#list.savePlace(this.place);
  }

  #layOut(photos, place) {
    const width = this.#rows.clientWidth || 1;
    this.#photos = photos;
    this.#boxes = justify(photos, width, clamp(width / ROWS_A_WIDTH, ...ROW_HEIGHTS));
    const last = this.#boxes.at(-1);
    style(this.#rows, { height: last ? last.top + last.height : 0 });
    const anchor = place?.id && (this.#boxes[this.#indexOf(place.id)] ?? this.#boxes[place.index]);
    const top = anchor ? anchor.top + place.offset : place?.id ? this.#rows.clientHeight : 0;
    // Setting it to where it is would stop a smooth scroll.
    if (Math.abs(top - this.element.scrollTop) >= 1) this.element.scrollTop = top;
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const margin = clientHeight * MARGIN_SCREENS;
    const near = new Map();
    this.#boxes.forEach(({ top, height }, index) => {
      const isNear = top + height > scrollTop - margin && top < scrollTop + clientHeight + margin;
      if (isNear || index === this.#active) near.set(tileKey(this.#photos[index]), index);
    });
    const [before, focused] = [this.#tiles, document.activeElement];
    this.#tiles = new Map();
    for (const [key, index] of near) {
      this.#tiles.set(key, before.get(key) ?? tile(this.#photos[index], this.#list));
    }
    // Taking the focus away fires events, so the new tiles are on record first.
    for (const [key, element] of before) if (!near.has(key)) element.remove();
    let next = this.#rows.firstChild;
    const pointed = parameters().get("pointed");
    for (const [key, element] of this.#tiles) {
      if (element === next) next = next.nextSibling;
      else this.#rows.insertBefore(element, next);
      this.#updateTile(element, near.get(key), pointed);
    }
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    const isNearEnd = this.#boxes.at(-1)?.top < scrollTop + clientHeight * (1 + LOOKAHEAD_SCREENS);
    if (isNearEnd && !this.#list.isWhole) this.#list.loadMore();
  }

  #updateTile(element, index, pointed) {
    const photo = this.#photos[index];
    style(element, this.#boxes[index]);
    element.ariaPosInSet = index + 1;
    element.ariaSetSize = this.#list.total;
    element.classList.toggle("pointed", photo.id === pointed);
    element.children[1].ariaChecked = selection.has(photo);
    for (const control of element.querySelectorAll("a, button")) {
      control.tabIndex = index === this.#active ? 0 : -1;
    }
  }

  #onKey(event) {
    const { key, ctrlKey, altKey } = event;
    const [at, photo] = [this.#active, this.#photos[this.#active]];
    const moves = {
      ArrowLeft: () => at - 1,
      ArrowRight: () => at + 1,
      ArrowUp: () => this.#inNextRow(-1),
      ArrowDown: () => this.#inNextRow(1),
      Home: () => 0,
    };
    if (ctrlKey || altKey) return;
    else if (moves[key]) this.#focusAt(moves[key]());
    else if (key === "End") this.#focusLast();
    else if (!handlePhotoKey(event, photo, this.#photos)) return;
    event.preventDefault();
  }

  #focusLast = reporting(async () => this.focus((await this.#list.loadAll()).at(-1)?.id));

  /** Returns the index of the photo above or below the middle of the active one. */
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
