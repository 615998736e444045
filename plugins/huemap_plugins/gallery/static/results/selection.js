// The selected photos, and the bar of what can be done with them.

import * as actions from "../actions.js";
import { button, el, fill, iconButton } from "../dom.js";

export class Selection {
  #chosen = new Map();
  #last = null;
  #count = el("b", { role: "status" });
  #buttons = el(".buttons");
  element = el(
    ".selection",
    { role: "group", "aria-label": "Selection", hidden: true },
    this.#count,
    this.#buttons,
    iconButton("Clear the selection", () => this.clear(), "close"),
  );

  constructor(photosShown, onChange) {
    Object.assign(this, { photosShown, onChange });
  }

  get size() {
    return this.#chosen.size;
  }

  has({ id }) {
    return this.#chosen.has(id);
  }

  /** With `range`, select everything from the last one toggled. */
  toggle(photo, { range }) {
    const shown = this.photosShown();
    const ends = [this.#last, photo.id].map((id) => shown.findIndex((each) => each.id === id));
    this.#last = photo.id;
    if (range && ends[0] >= 0) this.add(shown.slice(Math.min(...ends), Math.max(...ends) + 1));
    else this.add(this.#chosen.delete(photo.id) ? [] : [photo]);
  }

  add(photos) {
    for (const photo of photos) this.#chosen.set(photo.id, photo);
    this.#show();
  }

  clear() {
    if (!this.size) return;
    this.#chosen.clear();
    this.#show();
  }

  #show() {
    const photos = [...this.#chosen.values()];
    const lone = photos.length === 1 && !photos[0].offline;
    this.element.hidden = !photos.length;
    this.#count.textContent = `${photos.length.toLocaleString()} selected`;
    fill(
      this.#buttons,
      actions.takesFeedback()
        ? [
            button("More like these", () => actions.giveFeedback("like", photos), "plus"),
            button("Less like these", () => actions.giveFeedback("unlike", photos), "minus"),
          ]
        : button("Find similar", () => actions.findSimilar(photos), "search"),
      lone && button("Copy picture", () => actions.copyPicture(photos[0]), "picture"),
      button("Copy paths", () => actions.copyPaths(photos), "copy"),
      button("Download", () => actions.download(photos), "download"),
    );
    this.onChange();
  }
}
