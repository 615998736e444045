// The layout of a view that shows a query beside its results.

import { scopeOf } from "../address.js";
import { el, fill } from "../dom.js";
import { Filters } from "../filters.js";
import { Results } from "./results.js";

const WIDE = "(min-width: 761px)";

/** Returns `show(given, request, ...instead)`, which adds the address's filters to the request. */
export function resultsPage(main, signal, ...query) {
  const filters = new Filters(signal, { open: matchMedia(WIDE).matches });
  const results = new Results(signal, (photos) => filters.offer(photos));
  fill(main, el("aside.query", { "aria-label": "Query" }, query, filters.element), results.element);
  return (given, request, ...instead) => {
    const limits = { scope: scopeOf(given), min_score: Number(given.get("min")) || 0 };
    filters.update(given);
    results.show(request && { ...request, ...limits }, ...instead);
  };
}
