// Previews, fetched in batches and kept up to a limit.

import { askPictures } from "./api.js";
import { el } from "./dom.js";

const BATCH = 100;
const KEPT = 1500;

const kept = new Map();
let waiting = [];
let busy = false;

/** An image that fills itself, unless it has left the page by the time its turn comes. */
export function preview(photo, attributes = {}) {
  const image = el("img.preview", { alt: "", draggable: "false", ...attributes });
  load(image, photo);
  return image;
}

export function load(image, { id, picture = id }) {
  if (kept.has(picture)) return show(image, kept.get(picture));
  waiting.push({ image, id, picture });
  queueMicrotask(fetchWaiting);
}

export function show(image, blob) {
  const address = URL.createObjectURL(blob);
  image.onload = image.onerror = ({ type }) => {
    URL.revokeObjectURL(address);
    image.classList.toggle("loaded", type === "load");
  };
  image.src = address;
}

async function fetchWaiting() {
  if (busy) return;
  waiting = waiting.filter(({ image }) => image.isConnected);
  const batch = waiting.splice(0, BATCH);
  if (!batch.length) return;
  busy = true;
  const ids = batch.map(({ id }) => id);
  // The pulse reports a failure, and the grid asks again once it is over.
  const blobs = await askPictures({ type: "previews", ids }).catch(() => []);
  blobs.forEach((blob, at) => {
    if (!blob) return;
    kept.set(batch[at].picture, blob);
    if (!batch[at].image.src) show(batch[at].image, blob);
  });
  for (const oldest of kept.keys()) if (kept.size > KEPT) kept.delete(oldest);
  busy = false;
  fetchWaiting();
}
