// Previews, fetched in batches and kept up to a limit.

import { askPreviews } from "./api.js";
import { el } from "./dom.js";

const BATCH = 100;
const KEPT = 1500;

const kept = new Map();
let waiting = [];
let busy = false;

/** An image that fills itself, unless it has left the page by the time its turn comes. */
export function preview(photo, attributes = {}) {
  const onload = ({ target }) => target.classList.add("loaded");
  const image = el("img.preview", { alt: "", draggable: "false", onload, ...attributes });
  load(image, photo);
  return image;
}

export function load(image, { id, picture = id }) {
  if (kept.has(picture)) return show(image, kept.get(picture));
  waiting.push({ image, id, picture });
  queueMicrotask(fetchWaiting);
}

/** A browser tells PNG and WebP from JPEG by their content. */
function show(image, base64) {
  image.src = `data:image/jpeg;base64,${base64}`;
}

async function fetchWaiting() {
  if (busy) return;
  waiting = waiting.filter(({ image }) => image.isConnected);
  const batch = waiting.splice(0, BATCH);
  if (!batch.length) return;
  busy = true;
  const ids = batch.map(({ id }) => id);
  // The pulse reports a failure, and the grid asks again once it is over.
  const frames = await askPreviews(ids).catch(() => []);
  frames.forEach((frame, at) => {
    if (!frame) return;
    kept.set(batch[at].picture, frame);
    if (!batch[at].image.src) show(batch[at].image, frame);
  });
  for (const oldest of kept.keys()) if (kept.size > KEPT) kept.delete(oldest);
  busy = false;
  fetchWaiting();
}
