// The filters' controls, under a line that says which are set.

import { go } from "../address.js";
import { ask } from "../api.js";
import { button, el } from "../dom.js";
import { onEscape } from "../input.js";
import { Resource } from "../resource.js";
import { FILTERS, isFiltered, scopeOf, withoutFilters } from "./filters.js";

const NO_FACETS = { years: {}, cameras: {}, types: {}, rated: 0 };
const FACETS_REST_MS = 3000;

export const clearFiltersButton = () => button("Clear filters", () => go(withoutFilters()));

/** The panel shows the address's filters. As a menu it floats, and closes as menus do. */
export class FilterPanel {
  #summary = el("span");
  #clear = clearFiltersButton();
  #controls;
  #scope = {};
  // What the library has to offer. It is asked for only while the panel is open.
  #facets;

  constructor(signal, { open = false, isMenu = false }) {
    this.#controls = FILTERS.map((filter) => filter.control(signal));
    const fields = this.#controls.map(({ element }) => element);
    this.#facets = new Resource(signal, {
      load: (request) => ask(request),
      onChange: () => this.#drawControls(),
      restMs: FACETS_REST_MS,
    });
    this.element = el(
      "details.filters",
      { open, ontoggle: () => this.#loadFacets() },
      el("summary", {}, "Filters", this.#summary),
      el(".fields", {}, fields, this.#clear),
    );
    if (!isMenu) return;
    const closeFromOutside = ({ target }) => this.element.contains(target) || this.#close();
    addEventListener("pointerdown", closeFromOutside, { signal });
    onEscape(() => this.#close(), signal);
  }

  update(given) {
    const scope = (this.#scope = scopeOf(given));
    const parts = FILTERS.map((filter) => filter.summary(scope));
    this.#summary.textContent = parts.filter(Boolean).join(", ");
    this.#clear.hidden = !isFiltered(scope);
    this.#drawControls();
    this.#loadFacets();
  }

  /** The histogram has all the years that the other filters leave. */
  #loadFacets() {
    const { after, before, ...scope } = this.#scope;
    this.#facets.set(this.element.open ? { type: "facets", scope } : null);
  }

  #drawControls() {
    const facets = this.#facets.value ?? NO_FACETS;
    for (const control of this.#controls) control.update(this.#scope, facets);
  }

  /** Returns whether it was open. */
  #close() {
    if (!this.element.open) return false;
    if (this.element.contains(document.activeElement)) this.element.firstChild.focus();
    this.element.open = false;
    return true;
  }
}
