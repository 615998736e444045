// The photos that the user has marked as not copies of each other, so that a mark can be undone.

import { ask } from "../api.js";
import { restoreCopy, restoreGroup } from "../copies/dismissing.js";
import { GROUPS_A_PAGE, groupsPage, groupsReply } from "../copies/page.js";
import { el } from "../dom.js";
import { counted } from "../format.js";

export function mount(main, signal) {
  const heading = ({ groupCount }) =>
    groupCount ? `${counted(groupCount, "group")} that you told apart` : "";
  const nothing = ({ error }) => (error ? null : el("p", {}, "No photo is marked “not a copy”."));
  const options = { fetchPage, heading, nothing, hasFilters: false };
  const show = groupsPage(main, signal, "Not copies", options);
  return (given) => show(given, { page: Math.max(parseInt(given.get("page")) || 1, 1) });
}

async function fetchPage(request) {
  const { dismissals } = await ask({ type: "dismissals" });
  const all = connectedGroups(dismissals);
  const pages = Math.ceil(all.length / GROUPS_A_PAGE);
  const page = Math.min(request.page, pages);
  const groups = all.slice((page - 1) * GROUPS_A_PAGE, page * GROUPS_A_PAGE).map((photos) => ({
    photos,
    cardAction: photos.length > 2 ? restoreCopy : null,
    groupAction: restoreGroup,
  }));
  const turn = (to) => to >= 1 && to <= pages && { page: to };
  const pager = {
    label: `Page ${page} of ${pages}`,
    previous: turn(page - 1),
    next: turn(page + 1),
  };
  return { ...groupsReply(groups), groupCount: all.length, complete: true, pager };
}

/** Joins pairs that share a photo, since one click marks 45 pairs in a group of ten. */
function connectedGroups(dismissals) {
  const photos = new Map();
  for (const { original, copy } of dismissals) {
    for (const [photo, other] of [
      [original, copy],
      [copy, original],
    ]) {
      if (!photos.has(photo.id)) photos.set(photo.id, { ...photo, toldApartFrom: [] });
      photos.get(photo.id).toldApartFrom.push(other.id);
    }
  }
  const groups = [];
  for (const first of photos.keys()) {
    // A set's loop also visits what is added during it.
    const ids = new Set([first]);
    for (const id of ids) for (const other of photos.get(id).toldApartFrom) ids.add(other);
    groups.push([...ids].map((id) => photos.get(id)));
    for (const id of ids) photos.delete(id);
  }
  return groups;
}
