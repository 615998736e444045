// What can be done with photos, in the large view and with a selection.

import { amended, go, link, parameters, viewName } from "./address.js";
import { post, render } from "./api.js";
import { el } from "./dom.js";
import { reporting, toast } from "./toast.js";
import { counted, lineOf } from "./words.js";

// The server's limit, past which the address itself grows too long to be answered.
const MOST_DOWNLOADS = 1000;

export const openPhoto = reporting(({ id }) => post(`open/${id}`));
export const revealPhoto = reporting(({ id }) => post(`reveal/${id}`));

export const findSimilar = (photos) =>
  go(link("similar", { like: idsOf(photos), by: takesFeedback() && parameters().get("by") }));

export const takesFeedback = () => viewName() === "similar";

/** Add the photos to the query's examples ("like") or counter-examples ("unlike"). */
export function giveFeedback(side, photos) {
  const [given, ids] = [parameters(), idsOf(photos)];
  const others = (name) => given.getAll(name).filter((id) => !ids.includes(id));
  go(
    amended({ like: others("like"), unlike: others("unlike"), [side]: [...others(side), ...ids] }),
  );
}

export const copyPaths = reporting(async (photos) => {
  await navigator.clipboard.writeText(photos.map(({ uri }) => lineOf(uri)).join("\n"));
  toast(`Copied ${counted(photos.length, "path")}.`);
});

export const copyPicture = reporting(async ({ id }) => {
  toast("Copying the picture…", { stay: true });
  // A promise, since the browser lets a page write only just after a click.
  await navigator.clipboard.write([new ClipboardItem({ "image/png": fullSizePng(id) })]);
}, "Copied the picture.");

/** Offline photos are left out. A refusal is found out first: a download could not show it. */
export const download = reporting(async (photos) => {
  const online = photos.filter(({ offline }) => !offline);
  if (!online.length) throw new Error("offline photos cannot be downloaded");
  if (online.length > MOST_DOWNLOADS) {
    throw new Error(`download up to ${counted(MOST_DOWNLOADS, "photo")} at a time`);
  }
  const path = `download?${new URLSearchParams(idsOf(online).map((id) => ["id", id]))}`;
  await post(path);
  el("a", { href: `api/${path}`, download: "" }).click();
  const missing = photos.length - online.length;
  if (missing) toast(`Left out ${counted(missing, "offline photo")}.`);
});

const idsOf = (photos) => photos.map(({ id }) => id);

async function fullSizePng(id) {
  const bitmap = await createImageBitmap(await render(id));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  return canvas.convertToBlob();
}
