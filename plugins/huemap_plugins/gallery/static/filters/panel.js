// The filters' controls, under a line that says which are set.

import { go } from "../address.js";
import { button, el } from "../dom.js";
import { onEscape } from "../input.js";
import { FILTERS, isFiltered, scopeOf, withoutFilters } from "./filters.js";

export const clearFiltersButton = () => button("Clear filters", () => go(withoutFilters()));

/** The panel shows the address's filters. As a menu it floats, and closes as menus do. */
export class FilterPanel {
  #summary = el("span");
  #clear = clearFiltersButton();
  #controls;

  constructor(signal, { open = false, isMenu = false }) {
    this.#controls = FILTERS.map((filter) => filter.control(signal));
    const fields = this.#controls.map(({ element }) => element);
    this.element = el(
      "details.filters",
      { open },
      el("summary", {}, "Filters", this.#summary),
      el(".fields", {}, fields, this.#clear),
    );
    if (!isMenu) return;
    const closeFromOutside = ({ target }) => this.element.contains(target) || this.#close();
    addEventListener("pointerdown", closeFromOutside, { signal });
    onEscape(() => this.#close(), signal);
  }

  update(given) {
    const scope = scopeOf(given);
    const parts = FILTERS.map((filter) => filter.summary(scope));
    this.#summary.textContent = parts.filter(Boolean).join(", ");
    this.#clear.hidden = !isFiltered(scope);
    for (const control of this.#controls) control.update(scope);
  }

  /** Returns whether it was open. */
  #close() {
    if (!this.element.open) return false;
    if (this.element.contains(document.activeElement)) this.element.firstChild.focus();
    this.element.open = false;
    return true;
  }
}
