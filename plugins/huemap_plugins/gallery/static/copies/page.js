// The layout of a view that lists groups of copies.

import { link } from "../address.js";
import { el, fill } from "../dom.js";
import { FilterPanel } from "../filters/panel.js";
import { ListPanel } from "../list/panel.js";
import { idsOf } from "../photos.js";
import { Groups } from "./groups.js";

export const GROUPS_A_PAGE = 20;

/**
 * `options` are those of `ListPanel`, and `layout(list)` puts more around the list's element.
 * Returns `show(given, request)`, which has the `list`.
 */
export function groupsPage(main, signal, title, { hasFilters = true, layout, ...options }) {
  const filters = hasFilters && new FilterPanel(signal, { isMenu: true });
  const presentations = { groups: { Presentation: Groups } };
  const panel = new ListPanel(signal, { ...options, presentations, canSelectAll: false });
  const marks = hasFilters && el("a.button.aside-link", {}, "Marked “not a copy”");
  const tools = el(".tools", {}, el("h1", {}, title), filters.element, marks);
  fill(main, tools, layout?.(panel.element) ?? panel.element);
  const show = (given, request) => {
    if (hasFilters) {
      filters.update(given);
      marks.href = link("dismissed");
    }
    panel.show(request);
  };
  return Object.assign(show, { list: panel.list });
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
