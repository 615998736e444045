// The library's groups of copies, a page at a time.

import { ask } from "../api.js";
import { dismissCopy, dismissGroup } from "../copies/dismissing.js";
import { GROUPS_A_PAGE, groupsPage, groupsReply, noneFound, pageOf } from "../copies/page.js";
import { scopeOf } from "../filters/filters.js";
import { counted } from "../format.js";

export function mount(main, signal) {
  const options = { fetchPage, heading, nothing: noneFound("duplicates") };
  const show = groupsPage(main, signal, "Duplicates", options);
  return (given) => show(given, { page: pageOf(given), scope: scopeOf(given) });
}

const heading = ({ groupCount, complete }) =>
  groupCount
    ? `${counted(groupCount, "group")}${complete ? "" : " so far"}. Huemap deletes nothing.`
    : "";

async function fetchPage({ page, scope }) {
  const window = { offset: (page - 1) * GROUPS_A_PAGE, limit: GROUPS_A_PAGE };
  const { groups, total, complete } = await ask({ type: "duplicates", ...window, scope });
  const pages = Math.ceil(total / GROUPS_A_PAGE);
  // A filter, or a tidying, has left fewer pages.
  if (pages && page > pages) return fetchPage({ page: pages, scope });
  const shown = groups.map(({ matches, reason }) => ({
    photos: matches,
    label: "best",
    remark: reason,
    cardAction: dismissCopy,
    groupAction: dismissGroup,
  }));
  return { ...groupsReply(shown), groupCount: total, complete, page, pages };
}
