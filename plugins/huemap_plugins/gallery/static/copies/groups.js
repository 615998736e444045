// The presentation of a list as groups of copies.

import { amended } from "../address.js";
import { el, fillIfChanged } from "../dom.js";
import { selection } from "../selection/selection.js";
import { CARDS_AT_ONCE, group } from "./group.js";

/** This draws each group in `list.value.groups` as a row of cards, with links to other pages. */
export class Groups {
  #list;
  // How many cards each group shows, by its first photo's id, if more than at first.
  #expanded = {};
  element = el(".groups", { onscroll: () => this.#list.savePlace(this.place) });

  constructor(list, signal) {
    this.#list = list;
    selection.onChange(() => this.#showSelected(), signal);
  }

  get place() {
    return { top: this.element.scrollTop, expanded: this.#expanded };
  }

  show(place) {
    const { top = 0, expanded = {} } = place === undefined ? this.place : (place ?? {});
    const { value } = this.#list;
    this.#expanded = expanded;
    fillIfChanged(
      this.element,
      [this.#list.request, value, expanded],
      () => value && this.#draw(value),
    );
    this.#showSelected();
    if (this.element.scrollTop !== top) this.element.scrollTop = top;
  }

  focus(id) {
    const ids = this.#list.value?.groups.find((each) => each.ids.includes(id))?.ids;
    if (!ids) return;
    this.#expand(ids[0], ids.indexOf(id) + 1);
    this.element.querySelector(`[data-id="${id}"] a`)?.focus();
  }

  #cardsOf(first) {
    return this.#expanded[first] ?? CARDS_AT_ONCE;
  }

  #expand(first, cards) {
    if (cards <= this.#cardsOf(first)) return;
    this.show({ ...this.place, expanded: { ...this.#expanded, [first]: cards } });
    this.#list.savePlace(this.place);
  }

  #draw({ groups, photos, page, pages }) {
    const byId = new Map(photos.map((photo) => [photo.id, photo]));
    const rows = groups.map((each) => {
      const members = each.ids.map((id) => byId.get(id)).filter(Boolean);
      const cards = this.#cardsOf(each.ids[0]);
      const showMore = () => {
        this.#expand(each.ids[0], cards + CARDS_AT_ONCE);
        this.focus(members[cards].id);
      };
      return members.length && group(each, members, cards, showMore);
    });
    return [rows, pages > 1 && pager(page, pages)];
  }

  #showSelected() {
    for (const tick of this.element.querySelectorAll("[role=checkbox]")) {
      tick.ariaChecked = selection.has(tick.closest(".copy").dataset);
    }
  }
}

function pager(page, pages) {
  const turn = (label, to) =>
    to >= 1 && to <= pages && el("a.button", { href: amended({ page: to }) }, label);
  const parts = [turn("Previous", page - 1), `Page ${page} of ${pages}`, turn("Next", page + 1)];
  return el(".pager", { role: "navigation", "aria-label": "Pages" }, parts);
}
