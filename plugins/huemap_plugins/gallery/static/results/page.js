// The layout of a view that shows a query beside its results.

import { scopeOf } from "../address.js";
import { el, fill } from "../dom.js";
import { Filters } from "../filters.js";
import { addressSwitch } from "../switch.js";
import { Results } from "./results.js";

const WIDE = "(min-width: 761px)";

/** Returns `show(given, request, ...instead)`, which adds the address's filters to the request. */
export function resultsPage(main, signal, ...query) {
  const filters = new Filters(signal, { open: matchMedia(WIDE).matches });
  const results = new Results(signal, (photos) => filters.offer(photos));
  const varied = addressSwitch(
    "varied",
    "Varied",
    "One frame of each burst before a second of any",
  );
  const aside = el(
    "aside.query",
    { "aria-label": "Query" },
    query,
    varied.element,
    filters.element,
  );
  fill(main, aside, results.element);
  return (given, request, ...instead) => {
    const limits = { scope: scopeOf(given), min_score: Number(given.get("min")) || 0 };
    const isVaried = varied.follow(given);
    filters.update(given);
    results.show(request && { ...request, ...limits, varied: isVaried }, ...instead);
  };
}
