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
    const returnToPlace = place === undefined && this.#markPlace();
    this.#expanded = expanded;
    fillIfChanged(
      this.element,
      [this.#list.request, value, expanded],
      () => value && this.#draw(value),
    );
    this.#showSelected();
    if (this.element.scrollTop !== top) this.element.scrollTop = top;
    if (returnToPlace) returnToPlace();
  }

  /** Groups above may go. Returns a function that puts the first that is left where it was. */
  #markPlace() {
    const cards = [...this.element.querySelectorAll(".copy")];
    const topOf = (element) => element.closest(".group").getBoundingClientRect().top;
    const { top } = this.element.getBoundingClientRect();
    const focused = cards.findIndex((card) => card.contains(document.activeElement));
    const inView = cards.findIndex((card) => card.getBoundingClientRect().bottom > top);
    const first = cards[inView];
    if (!first) return null;
    const offset = topOf(first);
    const firstLeft = (from) =>
      cards
        .slice(from)
        .map(({ dataset }) => this.element.querySelector(`[data-id="${dataset.id}"]`))
        .find(Boolean);
    return () => {
      if (first.isConnected) return;
      const anchor = firstLeft(inView);
      if (anchor) this.element.scrollTop += topOf(anchor) - offset;
      const card = focused >= 0 && firstLeft(focused);
      if (card && !card.contains(document.activeElement)) {
        (card.querySelector("input") ?? card.querySelector("a")).focus({ preventScroll: true });
      }
    };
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

  #draw({ groups, photos, pager }) {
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
    return [rows, (pager?.previous || pager?.next) && pageLinks(pager)];
  }

  #showSelected() {
    for (const tick of this.element.querySelectorAll("[role=checkbox]")) {
      tick.ariaChecked = selection.has(tick.closest(".copy").dataset);
    }
  }
}

/** `previous` and `next` are the fields of those pages' addresses, if there are such pages. */
function pageLinks({ label, previous, next }) {
  const turn = (words, rel, fields) =>
    fields && el("a.button", { href: amended(fields), rel }, words);
  const parts = [turn("Previous", "prev", previous), label, turn("Next", "next", next)];
  return el(".pager", { role: "navigation", "aria-label": "Pages" }, parts);
}
