// The large view of one photo, over whichever view is open.

import { amended, go, parameters, remembered } from "../address.js";
import { MOST_RESULTS } from "../api.js";
import { el, iconButton } from "../dom.js";
import { isTyping } from "../input.js";
import { currentList, onListChange } from "../list/list.js";
import { describe, idsOf } from "../photos.js";
import { Resource } from "../resource.js";
import { selection } from "../selection/selection.js";
import { Facts } from "./facts.js";
import { LargePicture } from "./picture.js";

// The list's next page is read when the photo is this near to its end.
const LOOKAHEAD = 25;
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };

const { signal } = new AbortController();
const details = new Resource(signal, { load: ({ id }) => describe(id), onChange: draw });
const picture = new LargePicture(close);
const facts = new Facts(signal);
const position = el("span.position");
const steps = [
  iconButton("Previous photo", () => step(-1), "previous", { "data-repeats": true }),
  iconButton("Next photo", () => step(1), "next", { "data-repeats": true }),
];
const dialog = el(
  "dialog.viewer",
  { "aria-label": "Photo", tabindex: -1, autofocus: true, oncancel, onclose },
  el(
    ".frame",
    {},
    picture.element,
    picture.part.bar,
    el(".steps", {}, steps),
    iconButton("Close", close, "close"),
    el(".viewer-bar", {}, position, picture.controls),
  ),
  facts.element,
);
document.body.append(dialog);

// The open photo: `{id, among, index}`. The index stays when the photo leaves its list.
let shown = null;
let isClosing = false;

export function updateViewer() {
  const [id, among] = ["photo", "among"].map((name) => parameters().get(name));
  const before = shown;
  isClosing = false;
  if (id !== shown?.id || among !== shown.among) shown = id ? { id, among, index: -1 } : null;
  details.set(shown && { id });
  if (shown) {
    if (!dialog.open) dialog.showModal();
    updateSteps();
    draw();
  } else if (before) {
    dialog.close();
    // This ends a video that is playing.
    picture.show(null);
    if (!before.among && !currentList?.isLoading) currentList?.focus(before.id);
  }
}

function draw() {
  picture.show(details.value, details.error);
  facts.element.hidden = Boolean(details.error);
  facts.show(details.value);
}

/** Returns the ids that the arrows step through, and how many there are in all. */
function sequence() {
  const given = parameters();
  if (shown.among === "selection") return { ids: idsOf(selection.photos) };
  if (shown.among === "examples")
    return { ids: [...given.getAll("like"), ...given.getAll("unlike")] };
  if (!currentList || currentList.isLoading) return { ids: [] };
  return { ids: idsOf(currentList.photos), total: currentList.isWhole ? null : currentList.total };
}

function neighbour(by) {
  const { ids } = sequence();
  const index = ids.indexOf(shown.id);
  if (index >= 0) return ids[index + by];
  return shown.index < 0 ? undefined : ids[shown.index + Math.min(by, 0)];
}

function updateSteps() {
  if (!shown) return;
  const { ids, total } = sequence();
  const index = ids.indexOf(shown.id);
  if (index >= 0) shown.index = index;
  const all = (total ?? ids.length).toLocaleString() + (total >= MOST_RESULTS ? "+" : "");
  position.textContent = index < 0 ? "" : `${(index + 1).toLocaleString()} of ${all}`;
  steps.forEach((each, at) => (each.hidden = !neighbour(at ? 1 : -1)));
  if (!total) return;
  if (shown.index >= 0 && shown.index + LOOKAHEAD > ids.length) currentList.loadMore();
  if (shown.index >= 0 || shown.isSought) return;
  // An address can name a photo that lies beyond the first page.
  const { id } = Object.assign(shown, { isSought: true });
  currentList.find((photo) => photo.id === id).catch(() => {});
}

function step(by) {
  const photo = neighbour(by);
  if (!photo || isClosing) return;
  go(amended({ photo, among: shown.among }), { replace: true, state: remembered() });
}

/** Going back takes a moment, in which a second Esc must not go back again. */
function close() {
  if (isClosing || !shown) return;
  isClosing = true;
  if (remembered().isOverView) history.back();
  else go(amended({}), { replace: true, state: remembered() });
}

function oncancel(event) {
  event.preventDefault();
  close();
}

/** A browser closes a dialog without asking if Esc comes twice with nothing between. */
function onclose() {
  if (!dialog.open) close();
}

// This is on the window, since the focus leaves the dialog when its button is hidden or replaced.
addEventListener("keydown", (event) => {
  if (!shown || event.altKey || event.ctrlKey || event.metaKey) return;
  // A video's own controls take the keys that seek and pause.
  if (event.target.matches("video") && !["Escape", "k"].includes(event.key)) return;
  if (isTyping(event) && event.key !== "Escape") return;
  const isOnControl = event.target.matches("dialog :is(a, button)");
  if (event.key === "Escape" && picture.part.isOn) picture.part.toggle();
  else if (event.key === "Escape") isTyping(event) ? dialog.focus() : close();
  else if (picture.handleKey(event.key));
  else if (STEP_KEYS[event.key]) step(STEP_KEYS[event.key]);
  else if (event.key === " " && !isOnControl) facts.toggleSelected();
  else return;
  event.preventDefault();
});
onListChange(updateSteps);
selection.onChange(updateSteps);
