// The picture in the large view, with the gestures and keys that zoom and pan it.

import { render } from "../api.js";
import { el, fill, fillIfChanged, iconButton, style } from "../dom.js";
import { makeDraggable } from "../dragging.js";
import { paragraph } from "../errors.js";
import { nameOf } from "../format.js";
import { followPointers } from "../gestures.js";
import { preview } from "../previews.js";
import { isVideo } from "../videos.js";
import { PartChooser } from "./part.js";
import { Player } from "./player.js";
import { Zoom } from "./zoom.js";

// A held arrow key passes photos by without decoding each.
const SETTLE_MS = 60;
const ZOOM_STEP = 1.5;
const PAN_PIXELS = 120;
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
// A drawing's stated size is often an icon's, but it is as sharp at this size.
const DRAWING_SIDE = 2048;

function sizeOf({ uri, width, height }) {
  const scale = /\.svgz?$/i.test(uri) ? DRAWING_SIDE / Math.max(width, height) : 1;
  return { width: Math.round(width * scale) || 1, height: Math.round(height * scale) || 1 };
}

/** This shows a photo's preview at once, and then as many of its pixels as the zoom needs. */
export class LargePicture {
  // The photo on the screen: `{photo, image, holder, player, controller, longSide}`.
  #shown = null;
  #timer = 0;
  element = el(".stage", { "data-repeats": true });
  #zoom = new Zoom(this.element, () => this.#place());
  part = new PartChooser();
  #percent = el("button.percent", {
    title: "Switch between 100% and the whole picture",
    onclick: () => this.#zoom.toggle(),
  });
  controls = el(
    ".zoom-controls",
    {},
    iconButton("Zoom out", () => this.#zoom.zoomBy(1 / ZOOM_STEP), "minus", {
      "data-repeats": true,
    }),
    this.#percent,
    iconButton("Zoom in", () => this.#zoom.zoomBy(ZOOM_STEP), "plus", { "data-repeats": true }),
    this.part.button,
  );

  /** `onClickBeside` is called for a click next to the fitted picture. */
  constructor(onClickBeside) {
    const isOnPicture = ({ x, y }) => Math.min(x, y) >= 0 && Math.max(x, y) <= 1;
    followPointers(this.element, this.#zoom, {
      // A picture that fits is dragged out of the window instead.
      takesDrag: ({ pointerType }) => this.#zoom.canPan || pointerType === "touch",
      onClick: (place) => this.#zoom.isFitted && !isOnPicture(place) && onClickBeside(),
      onDoubleClick: (x, y) => this.#zoom.toggle(x, y),
    });
    new ResizeObserver(() => this.#zoom.settle()).observe(this.element);
  }

  show(photo, error) {
    this.controls.hidden = !photo;
    const facts = [photo?.id, photo?.uri, photo?.picture, photo?.offline, error?.message];
    fillIfChanged(this.element, facts, () => this.#replace(photo, error));
    this.#zoom.settle();
  }

  /** Returns whether the key was one for the picture. */
  handleKey(key) {
    const zoom = this.#zoom;
    if (key === "+" || key === "=") zoom.zoomBy(ZOOM_STEP);
    else if (key === "-") zoom.zoomBy(1 / ZOOM_STEP);
    else if (key === "c") this.part.toggle();
    else if (key === "k" && this.#shown?.player) this.#shown.player.toggle();
    else if (key === "1") zoom.zoomTo(1);
    else if (key === "0") zoom.reset();
    else if (PAN_KEYS[key] && zoom.canPan) zoom.panBy(...PAN_KEYS[key].map((n) => n * PAN_PIXELS));
    else return false;
    return true;
  }

  #replace(photo, error) {
    this.#shown?.controller.abort();
    this.#shown = null;
    this.part.reset();
    if (!photo) return error && el(".message", { role: "alert" }, paragraph(error.message));
    const image = preview(photo, { alt: nameOf(photo.uri) });
    const holder = makeDraggable(el(".holder", {}, image), photo);
    const controller = new AbortController();
    const player = isVideo(photo) && !photo.offline ? new Player(photo, controller.signal) : null;
    this.#shown = { photo, image, holder, player, controller, longSide: 0 };
    this.part.reset(photo, holder);
    this.#zoom.reset(sizeOf(photo));
    return [holder, player?.element];
  }

  #place() {
    if (!this.#shown) return;
    const { left, top, width, height, scale, canPan } = this.#zoom;
    const box = { left: Math.round(left), top: Math.round(top), width, height };
    for (const each of [this.#shown.holder, this.#shown.player?.element]) each && style(each, box);
    this.#shown.holder.draggable = !canPan;
    this.element.classList.toggle("pannable", canPan);
    fill(this.#percent, `${Math.round(100 * scale)}%`);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#shown && this.#sharpen(this.#shown), SETTLE_MS);
  }

  /** The fitted picture is decoded at the frame's size, and a zoomed one once, at full size. */
  async #sharpen(shown) {
    const { photo, image, controller } = shown;
    const full = Math.max(...Object.values(sizeOf(photo)));
    const wanted = this.#zoom.isFitted ? Math.min(Math.ceil(full * this.#zoom.scale), full) : full;
    const had = shown.longSide;
    if (wanted <= had) return;
    shown.longSide = wanted;
    try {
      const address = URL.createObjectURL(await render(photo.id, wanted, controller.signal));
      controller.signal.addEventListener("abort", () => URL.revokeObjectURL(address));
      if (shown.longSide === wanted) image.src = address;
    } catch {
      // The smaller picture stays, and the next refresh of the photo tries again.
      if (shown.longSide === wanted) shown.longSide = had;
    }
  }
}
