// The layout of a view that shows a query beside its list.

import { el, fill } from "../dom.js";
import { scopeOf } from "../filters/filters.js";
import { FilterPanel } from "../filters/panel.js";
import { addressSwitch } from "../switch.js";
import { ListPanel } from "./panel.js";

const WIDE = "(min-width: 761px)";

/**
 * `query` is the view's own controls, and `options` are those of `ListPanel`.
 * Returns `show(given, request)`, which adds the address's filters to the request.
 */
export function queryPage(main, signal, query, options) {
  const filters = new FilterPanel(signal, { open: matchMedia(WIDE).matches });
  const panel = new ListPanel(signal, options);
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
  fill(main, aside, panel.element);
  return (given, request) => {
    const limits = { scope: scopeOf(given), min_score: Number(given.get("min")) || 0 };
    const isVaried = varied.follow(given);
    filters.update(given);
    panel.show(request && { ...request, ...limits, varied: isVaried });
  };
}
