// A group's best file beside one of its copies, with one zoom for both.

import { ask, render } from "../api.js";
import { button, el, fill, iconButton, style } from "../dom.js";
import { measuresOf, nameOf, pathOf } from "../format.js";
import { followPointers } from "../gestures.js";
import { preview } from "../previews.js";
import { Zoom } from "../viewer/zoom.js";
import { reviewParts, showTicks, tickBox } from "./ticking.js";
import { onTicks, toggleTick } from "./ticks.js";

const ZOOM_STEP = 1.5;
const UNMOVED = [1, 0, 0, 0, 1, 0];

const panes = [0, 1].map(() => ({
  stage: el(".stage", { "data-repeats": true }),
  caption: el(".caption"),
}));
const zoom = new Zoom(panes[0].stage, place);
const status = el("span", { role: "status" });
const repeats = { "data-repeats": true };
const nextPlace = button("Next difference", () => jump(1), null, repeats);
const dialog = el(
  "dialog.compare",
  { "aria-label": "Compare", tabindex: -1, autofocus: true, onkeydown, onclose },
  el(
    ".compare-bar",
    {},
    iconButton("Close", () => dialog.close(), "close"),
    iconButton("Previous copy", () => step(-1), "previous", repeats),
    iconButton("Next copy", () => step(1), "next", repeats),
    status,
    nextPlace,
    button("Whole picture", () => zoom.reset()),
  ),
  panes.map(({ stage, caption }) => el(".pane", {}, el(".frame", {}, stage), caption)),
);
document.body.append(dialog);
for (const { stage } of panes) {
  followPointers(stage, zoom, { onDoubleClick: (x, y) => zoom.toggle(x, y) });
}
new ResizeObserver(() => dialog.open && zoom.settle()).observe(panes[0].stage);
onTicks(() => showTicks(dialog));

// `{photos, at, controller, warp, places, place}`: `at` is the copy, and `place` the difference.
let shown = null;

/** The first photo is the best. The comparison begins with `copy`. */
export function compare(photos, copy) {
  dialog.showModal();
  show(photos, Math.max(photos.indexOf(copy), 1));
}

async function show(photos, at) {
  shown?.controller.abort();
  const controller = new AbortController();
  const own = (shown = { photos, at, controller, warp: UNMOVED, places: [], place: -1 });
  const [best, copy] = [photos[0], photos[at]];
  [best, copy].forEach((photo, side) => fillPane(panes[side], photo, side, controller.signal));
  zoom.reset(best);
  dialog.focus();
  if (copy.kind === "identical") return say("the two files seem identical");
  say("looking for differences…");
  try {
    const request = { type: "differences", first: best.id, second: copy.id };
    Object.assign(own, await ask(request, controller.signal));
  } catch (error) {
    return own === shown && say(error.message);
  }
  if (own !== shown) return;
  place();
  say(best.offline || copy.offline ? "an original is offline" : "their pixels are the same");
  // The user may have begun to look around.
  if (zoom.isFitted) jump(1);
}

function fillPane(pane, photo, isCopy, signal) {
  const image = (pane.image = preview(photo, { alt: nameOf(photo.uri) }));
  fill(pane.stage, (pane.holder = el(".holder", {}, image, el(".ring", { hidden: true }))));
  const remark = isCopy ? photo.differences : "best";
  fill(
    pane.caption,
    el("p", {}, el("b", {}, nameOf(photo.uri)), ` · ${remark} · ${measuresOf(photo)}`),
    el("p.path", {}, pathOf(photo.uri)),
    isCopy ? reviewParts(photo) : tickBox(photo),
  );
  render(photo.id, null, signal).then(
    (blob) => {
      const address = (image.src = URL.createObjectURL(blob));
      signal.addEventListener("abort", () => URL.revokeObjectURL(address));
    },
    // The preview stays.
    () => {},
  );
}

function say(words) {
  const { photos, at, places } = shown;
  status.textContent = `Copy ${at} of ${photos.length - 1}: ${words}`;
  nextPlace.disabled = !places.length;
}

/** The copy is drawn in the best file's frame, so a cropped or mirrored one lines up too. */
function place() {
  if (!shown) return;
  const { left, top, width, height } = zoom;
  const spot = shown.places[shown.place];
  for (const { holder, stage } of panes) {
    style(holder, { left, top, width, height });
    stage.classList.toggle("pannable", zoom.canPan);
    holder.lastChild.hidden = !spot;
    if (spot) style(holder.lastChild, { left: spot[0] * width, top: spot[1] * height });
  }
  const [a, b, c, d, e, f] = shown.warp;
  const scale = new DOMMatrix().scale(width, height);
  const toCopy = scale.multiply(new DOMMatrix([a, d, b, e, c, f])).multiply(scale.inverse());
  style(panes[1].image, { transform: toCopy.inverse().toString() });
}

function jump(by) {
  const { places } = shown;
  if (!places.length) return;
  shown.place = (shown.place + by + places.length) % places.length;
  const [x, y] = places[shown.place];
  const { clientWidth, clientHeight } = zoom.frame;
  zoom.zoomTo(Math.max(1, 2 * zoom.fit));
  zoom.panBy(
    clientWidth / 2 - zoom.left - x * zoom.width,
    clientHeight / 2 - zoom.top - y * zoom.height,
  );
  say(`difference ${shown.place + 1} of ${places.length}, the largest first`);
}

function step(by) {
  const { photos, at } = shown;
  if (at + by >= 1 && at + by < photos.length) show(photos, at + by);
}

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  d: () => jump(1),
  x: () => shown.photos[shown.at].offline || toggleTick(shown.photos[shown.at]),
  0: () => zoom.reset(),
  1: () => zoom.zoomTo(1),
  "+": () => zoom.zoomBy(ZOOM_STEP),
  "=": () => zoom.zoomBy(ZOOM_STEP),
  "-": () => zoom.zoomBy(1 / ZOOM_STEP),
};

function onkeydown(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
}

function onclose() {
  if (dialog.open) return;
  shown?.controller.abort();
  shown = null;
}
