// The tray under every view: the selected photos, and what can be done with them.

import * as actions from "../actions.js";
import { link } from "../address.js";
import { button, el, fill, fillIfChanged, iconButton } from "../dom.js";
import { warning } from "../errors.js";
import { nameOf } from "../format.js";
import { onEscape } from "../input.js";
import { goneMessage } from "../photos.js";
import { preview } from "../previews.js";
import { viewerLink } from "../viewer/link.js";
import { KeywordEditor } from "./keywords.js";
import { selection } from "./selection.js";

// No window has room for more. The selection's own view shows them all.
const MOST_THUMBNAILS = 24;

const tray = document.getElementById("tray");
const count = el("a.selected-count", { "aria-live": "polite", title: "Show the selection" });
const thumbnails = el(".thumbnails");
const notice = el(".gone", { role: "status" });
const editor = new KeywordEditor(new AbortController().signal);
const menu = el(
  ".keyword-menu",
  { id: "keyword-menu", popover: "auto", ontoggle, onclick: closeMenuOnLink },
  el("h2", {}, "Keywords of the selection"),
  editor.element,
);
const act = (label, action, icon) => button(label, () => action(selection.photos), icon);
const feedback = [
  act("More like these", (photos) => actions.giveFeedback("like", photos), "plus"),
  act("Less like these", (photos) => actions.giveFeedback("unlike", photos), "minus"),
];
const copyPicture = act("Copy picture", ([photo]) => actions.copyPicture(photo), "picture");
const buttons = el(
  ".buttons",
  {},
  act("Find similar", actions.findSimilar, "search"),
  feedback,
  button("Keywords", null, "tag", { popovertarget: menu.id }),
  copyPicture,
  act("Copy paths", actions.copyPaths, "copy"),
  act("Download", actions.download, "download"),
);
const row = el(
  ".selection",
  {},
  count,
  thumbnails,
  buttons,
  iconButton("Clear the selection", () => selection.clear(), "close"),
);

export function updateTray() {
  const { photos, gone } = selection;
  tray.hidden = !photos.length && !gone.length;
  row.hidden = !photos.length;
  count.href = link("selection");
  fillIfChanged(count, photos.length, () => `${photos.length.toLocaleString()} selected`);
  const newest = photos.slice(-MOST_THUMBNAILS).reverse();
  const shown = newest.map(({ id, uri, picture }) => ({ id, uri, picture }));
  fillIfChanged(thumbnails, shown, () => newest.map(thumbnail));
  fillIfChanged(notice, gone, () => gone.length && goneNotice(gone));
  for (const each of feedback) each.hidden = !actions.takesFeedback();
  copyPicture.hidden = photos.length !== 1 || photos[0].offline;
  if (!photos.length) menu.hidePopover();
  editor.show(menu.matches(":popover-open") ? photos : []);
}

function thumbnail(photo) {
  const name = nameOf(photo.uri);
  return el(
    ".thumbnail",
    { title: name },
    viewerLink(photo, `View ${name}`, preview(photo), { among: "selection" }),
    iconButton(`Deselect ${name}`, () => selection.remove([photo]), "close", { tabindex: -1 }),
  );
}

const goneNotice = (gone) => [
  warning(`Taken out of the selection: ${goneMessage(gone)}`),
  button("OK", () => selection.remove(gone)),
];

function ontoggle({ newState }) {
  updateTray();
  if (newState === "open") editor.input.focus();
}

function closeMenuOnLink({ target }) {
  if (target.closest("a")) menu.hidePopover();
}

fill(tray, notice, row, menu);
selection.onChange(updateTray);
onEscape(({ target }) => {
  if (tray.hidden || !target.closest(".results, #tray")) return false;
  selection.clear();
  return true;
});
