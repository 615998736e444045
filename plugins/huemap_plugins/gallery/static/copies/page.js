// The layout of a view that lists groups of copies.

import { link } from "../address.js";
import { el, fill } from "../dom.js";
import { FilterPanel } from "../filters/panel.js";
import { ListPanel } from "../list/panel.js";
import { idsOf } from "../photos.js";
import { Groups } from "./groups.js";

export const GROUPS_A_PAGE = 20;

export const pageOf = (given) => Math.max(parseInt(given.get("page")) || 1, 1);

/** `options` are those of `ListPanel`. Returns `show(given, request)`. */
export function groupsPage(main, signal, title, { hasFilters = true, ...options }) {
  const filters = hasFilters && new FilterPanel(signal, { isMenu: true });
  const presentations = { groups: { Presentation: Groups } };
  const panel = new ListPanel(signal, { ...options, presentations, canSelectAll: false });
  const marks = hasFilters && el("a.button.aside-link", {}, "Marked “not a copy”");
  fill(main, el(".tools", {}, el("h1", {}, title), filters.element, marks), panel.element);
  return (given, request) => {
    if (hasFilters) {
      filters.update(given);
      marks.href = link("dismissed");
    }
    panel.show(request);
  };
}

/** Returns groups as one list, in which each group names its photos by id. */
export function groupsReply(groups) {
  const matches = groups.flatMap(({ photos }) => photos);
  const byIds = groups.map(({ photos, ...group }) => ({ ...group, ids: idsOf(photos) }));
  return { matches, total: matches.length, groups: byIds, isWhole: true };
}

export const noneFound =
  (what) =>
  ({ value }) =>
    value &&
    el(
      "p",
      {},
      value.complete ? `No ${what}.` : `No ${what} yet: photos are still being compared.`,
    );
