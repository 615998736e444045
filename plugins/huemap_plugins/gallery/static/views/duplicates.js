// The review of the library's copies, the largest saving first, a page at a time.

import { link, remember, remembered } from "../address.js";
import { ask } from "../api.js";
import { TickBar } from "../copies/bar.js";
import { compare } from "../copies/compare.js";
import { dismissCopy, dismissGroup } from "../copies/dismissing.js";
import { KEY_HINT, followKeys } from "../copies/keys.js";
import { GROUPS_A_PAGE, groupsPage, groupsReply, noneFound } from "../copies/page.js";
import { KINDS, Sidebar, chosen, folderName, totalOf } from "../copies/sidebar.js";
import { reviewParts, showTicks } from "../copies/ticking.js";
import { onTicks } from "../copies/ticks.js";
import { onMoved } from "../copies/trash.js";
import { el, fillIfChanged } from "../dom.js";
import { scopeOf } from "../filters/filters.js";
import { counted, sizeOf } from "../format.js";

// For so long after a move, the library's changes are the user's own, and need no asking.
const OWN_CHANGE_MS = 60_000;

export function mount(main, signal) {
  const [sidebar, bar, folders] = [new Sidebar(signal), new TickBar(signal), el(".review-folders")];
  let movedAt = -Infinity;
  const onChange = () => {
    const { request, value, hasNewer } = show.list;
    if (!value) return;
    if (hasNewer && performance.now() - movedAt < OWN_CHANGE_MS) show.list.refresh();
    sidebar.show(request, value);
    bar.show(request, value.kinds);
    fillIfChanged(folders, request, () => aboutFolders(request));
    afterDrawing();
  };
  const show = groupsPage(main, signal, "Duplicates", {
    fetchPage,
    heading,
    onChange,
    nothing: noneFound("duplicates"),
    controls: folders,
    layout: (list) => [
      el(".review", {}, sidebar.element, list),
      el("p.key-hint", {}, KEY_HINT),
      bar.element,
    ],
  });
  const afterDrawing = followKeys(main, show.list, signal);
  onTicks(() => showTicks(main), signal);
  onMoved(() => (movedAt = performance.now()), signal);

  return (given) => {
    const kind = Object.hasOwn(KINDS, given.get("kind")) ? given.get("kind") : null;
    const keep_in = given.get("keep")?.replace(/([^/])\/+$/, "$1") ?? null;
    const start =
      given
        .get("from")
        ?.match(/^(\d+)-(\d+)$/)
        ?.slice(1)
        .map(Number) ?? null;
    const request = { scope: scopeOf(given), keep_in, kind, start };
    show(given, request);
    // A command asked for the extras. A reload must not tick again what the user has unticked.
    if (given.has("extras")) {
      remember(remembered(), { extras: null });
      bar.tickExtras(request);
    }
  };
}

function heading({ groupCount, complete, saving }) {
  if (!groupCount) return "";
  const copies = `${counted(saving.files, "copy", "copies")} taking ${sizeOf(saving.bytes)}`;
  return `${counted(groupCount, "group")}${complete ? "" : " so far"}, with ${copies}`;
}

function aboutFolders({ scope: { within }, keep_in }) {
  const isPair = within && keep_in && within !== keep_in;
  return [
    keep_in &&
      keep_in !== within &&
      el("span", {}, "Keeping those in ", folderName(keep_in, within)),
    isPair && el("a.button", { href: chosen({ in: keep_in, keep: within }) }, "Keep the others"),
    within && el("a.button", { href: link("unique", { folder: within }) }, "Can this folder go?"),
  ];
}

async function fetchPage(request) {
  const reply = await ask({ type: "review", ...request, limit: GROUPS_A_PAGE });
  const { groups, total, complete, kinds, folders, offset, previous, next } = reply;
  // A tidying has left nothing from here on.
  if (!groups.length && previous) return fetchPage({ ...request, start: previous });
  const shown = groups.map(({ matches, reason }) => ({
    photos: matches,
    label: "best",
    remark: reason,
    cardAction: dismissCopy,
    cardParts: reviewParts,
    groupAction: dismissGroup,
    onCompare: compare,
  }));
  const turn = (start) => start && { from: start.join("-") };
  const range = `${(offset + 1).toLocaleString()} to ${(offset + groups.length).toLocaleString()}`;
  const pager = { label: `Groups ${range}`, previous: turn(previous), next: turn(next) };
  const saving = totalOf(request.kind ? [kinds[request.kind] ?? []].flat() : Object.values(kinds));
  return { ...groupsReply(shown), groupCount: total, complete, kinds, folders, saving, pager };
}
