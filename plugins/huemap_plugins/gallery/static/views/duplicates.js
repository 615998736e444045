// The library's groups of copies, a page at a time.

import { amended, scopeOf } from "../address.js";
import { ask } from "../api.js";
import { group } from "../copies/group.js";
import { groupsPage, nothingFound } from "../copies/page.js";
import { el } from "../dom.js";
import { counted } from "../words.js";

const GROUPS_A_PAGE = 20;

export const mount = (main, signal) =>
  groupsPage(main, signal, { title: "Duplicates", look, draw });

async function look(given) {
  const page = Math.max(parseInt(given.get("page")) || 1, 1);
  const window = { offset: (page - 1) * GROUPS_A_PAGE, limit: GROUPS_A_PAGE };
  const found = await ask({ type: "duplicates", ...window, scope: scopeOf(given) });
  const pages = Math.ceil(found.total / GROUPS_A_PAGE);
  // A filter, or a tidying, has left fewer pages.
  if (pages && page > pages)
    return look(new URLSearchParams({ ...Object.fromEntries(given), page: pages }));
  return { ...found, page, pages, photos: found.groups.flatMap(({ matches }) => matches) };
}

function draw({ groups, total, complete, page, pages }) {
  if (!total) return el(".message", {}, nothingFound("duplicates", complete));
  const count = `${counted(total, "group")}${complete ? "" : " so far"}. Huemap deletes nothing.`;
  const turn = (label, to) =>
    to >= 1 && to <= pages && el("a.button", { href: amended({ page: to }) }, label);
  const pager = [turn("Previous", page - 1), `Page ${page} of ${pages}`, turn("Next", page + 1)];
  return [
    el("p", { role: "status" }, count),
    ...groups.map(({ matches: [best, ...copies], reason }) => group(best, "best", reason, copies)),
    pages > 1 && el(".pager", { role: "navigation", "aria-label": "Pages" }, pager),
  ];
}
