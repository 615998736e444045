// Previews, fetched in batches and kept up to a limit.

import { askPreviews } from "./api.js";
import { el } from "./dom.js";
import { onLibraryChange } from "./status.js";

const BATCH = 100;
const KEPT = 1500;

const kept = new Map();
let waiting = [];
let failed = [];
let isBusy = false;

/** Returns an image that fills itself, unless it has left the page by the time its turn comes. */
export function preview({ id, picture }, attributes = {}) {
  const onload = ({ target }) => target.classList.add("loaded");
  const image = el("img.preview", { alt: "", draggable: "false", onload, ...attributes });
  if (kept.has(picture)) show(image, kept.get(picture));
  else waiting.push({ image, id, picture });
  queueMicrotask(fetchWaiting);
  return image;
}

/** A browser tells PNG and WebP from JPEG by their content. */
function show(image, base64) {
  image.src = `data:image/jpeg;base64,${base64}`;
}

async function fetchWaiting() {
  if (isBusy) return;
  waiting = waiting.filter(({ image }) => image.isConnected);
  const batch = waiting.splice(0, BATCH);
  if (!batch.length) return;
  isBusy = true;
  const ids = batch.map(({ id }) => id);
  // The banner reports an outage, and the previews are asked for again once it is over.
  const frames = await askPreviews(ids).catch(() => []);
  batch.forEach((wanted, at) => {
    if (!frames[at]) return failed.push(wanted);
    kept.set(wanted.picture, frames[at]);
    if (!wanted.image.src) show(wanted.image, frames[at]);
  });
  for (const oldest of kept.keys()) if (kept.size > KEPT) kept.delete(oldest);
  isBusy = false;
  fetchWaiting();
}

onLibraryChange(() => {
  [waiting, failed] = [[...waiting, ...failed], []];
  fetchWaiting();
});
