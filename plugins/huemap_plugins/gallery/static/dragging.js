// Dragging photos out of the window. A link's own data would be the gallery's secret address.
//
// Each browser lets a page hand over a file in one way. Firefox passes on a link to it. Chromium
// blocks such links, but passes on the bytes of a dragged image, so the original is laid unseen
// over the pressed photo. Both pass on the path as text.

import { originalAddress } from "./api.js";
import { el } from "./dom.js";
import { lineOf, nameOf } from "./format.js";
import { selection } from "./selection/selection.js";

// Other files would be read for nothing, since a browser cannot load them as images.
const BROWSER_IMAGE = /\.(jpe?g|png|gif|webp|avif|bmp)$/i;

const photos = new WeakMap();
let original = null;
let isDragging = false;

/** Returns whether the present drag began on this page. */
export const isDraggingOut = () => isDragging;

/** Makes a drag of the element carry the photo's file. Returns the element. */
export function makeDraggable(element, photo) {
  photos.set(element, photo);
  element.draggable = true;
  return element;
}

const sourceOf = (target) => target.closest?.("[draggable=true]:not(.original)");

function layOriginalOver({ target, button, pointerType }) {
  removeOriginal();
  const source = sourceOf(target);
  const photo = photos.get(source);
  if (button || pointerType !== "mouse" || photo?.offline) return;
  const src = BROWSER_IMAGE.test(photo?.uri) && originalAddress(photo.id);
  if (!src) return;
  const onload = ({ target: image }) => image === original && source.append(image);
  original = el("img.original", { alt: "", src, onload });
}

function removeOriginal() {
  original?.removeAttribute("src");
  original?.remove();
  original = null;
  isDragging = false;
}

addEventListener("pointerdown", layOriginalOver);
addEventListener("dragend", removeOriginal);
// The click that follows needs its target still in place.
addEventListener("pointerup", () => setTimeout(removeOriginal));

addEventListener("dragstart", (event) => {
  const { target, dataTransfer } = event;
  if (target.matches?.("input")) return;
  const source = sourceOf(target);
  const photo = photos.get(source);
  if (!photo?.uri) return event.preventDefault();
  const dragged = selection.has(photo) ? selection.photos : [photo];
  isDragging = true;
  dataTransfer.clearData();
  dataTransfer.effectAllowed = "copy";
  dataTransfer.setData("text/x-moz-url", `${photo.uri}\n${nameOf(photo.uri)}`);
  dataTransfer.setData("text/plain", dragged.map(({ uri }) => lineOf(uri)).join("\n"));
  if (target === original) dataTransfer.setDragImage(source, event.offsetX, event.offsetY);
});
