// The filters. Each is one definition here, and everything else follows from this table.

import { amended, carryAlong } from "../address.js";
import { Failure } from "../api.js";
import { cameraFilter, ratingFilter, shapeFilter, sizeFilter, typeFilter } from "./choices.js";
import { dateFilter } from "./dates.js";
import { folderFilter } from "./folder.js";

/**
 * A filter has:
 * - `parameters`: its names in the address;
 * - `scope(given)`: its fields of a request's scope, which are null when it is not set;
 * - `summary(scope)`: a few words for when it is set;
 * - `control(signal)`: its `{element, update(scope, facets)}`, which changes the address;
 * - `problem(scope)`, if it can be set so that it admits nothing: a sentence that says why.
 */
export const FILTERS = [
  folderFilter,
  dateFilter,
  shapeFilter,
  sizeFilter,
  typeFilter,
  ratingFilter,
  cameraFilter,
];

const PARAMETERS = FILTERS.flatMap(({ parameters }) => parameters);
carryAlong(PARAMETERS);

export const NO_FILTERS = Object.fromEntries(PARAMETERS.map((name) => [name, null]));

export const withoutFilters = () => amended(NO_FILTERS);

/** Returns the scope for a request, with only the fields that are set. */
export function scopeOf(given) {
  const fields = FILTERS.flatMap((filter) => Object.entries(filter.scope(given)));
  return Object.fromEntries(fields.filter(([, value]) => value));
}

export const isFiltered = (scope = {}) => Object.keys(scope).length > 0;

/** Throws an explanation if the scope can admit nothing. */
export function checkScope(scope = {}) {
  const message = FILTERS.map((filter) => filter.problem?.(scope)).find(Boolean);
  if (message) throw new Failure({ code: "bad-request", message });
}
