// Choosing a part of the picture in the large view, to search with it.

import { findSimilar } from "../actions.js";
import { go, link } from "../address.js";
import { button, el, fill, iconButton } from "../dom.js";
import { Marquee, partOf } from "../parts.js";

/** While this is on, a drag on the picture draws a rectangle, and a bar offers the searches. */
export class PartChooser {
  #photo = null;
  #holder = null;
  #marquee = new Marquee((crop) => this.#offer(partOf(this.#photo.id, crop)));
  bar = el(".part-bar", { role: "group", "aria-label": "The part", hidden: true });
  button = iconButton("Search with a part (C)", () => this.toggle(), "crop");

  get isOn() {
    return !this.bar.hidden;
  }

  /** Turns it off, for another picture, which lies in this element. */
  reset(photo, holder) {
    [this.#photo, this.#holder] = [photo, holder];
    this.toggle(false);
  }

  toggle(isOn = !this.isOn && Boolean(this.#holder)) {
    this.bar.hidden = !isOn;
    this.button.setAttribute("aria-pressed", isOn);
    this.#marquee.show(null);
    isOn ? this.#holder.append(this.#marquee.element) : this.#marquee.element.remove();
    fill(this.bar, el("span", {}, "Drag a rectangle on the picture"));
  }

  #offer(id) {
    const similar = button("Similar to this part", () => findSimilar([{ id }]), "search", {
      "data-main": true,
    });
    const copies = button("Copies of this part", () => go(link("copies", { of: id })), "copy");
    fill(this.bar, similar, copies);
    similar.focus();
  }
}
