// What can be done with photos, from a tile, the large view or the tray.

import { amended, go, link, parameters, viewName } from "./address.js";
import { post, postJson, render } from "./api.js";
import { el } from "./dom.js";
import { counted, lineOf, namesOf } from "./format.js";
import { goneFailure, goneMessage, idsOf, lookUp } from "./photos.js";
import { reporting, toast } from "./toast.js";

// The server's limit, past which the address itself grows too long to be answered.
const MOST_DOWNLOADS = 1000;
// The protocol's limit.
const MOST_EXAMPLES = 200;

export const openPhoto = reporting(({ id }) => post(`open/${id}`));
export const revealPhoto = reporting(({ id }) => post(`reveal/${id}`));

export const takesFeedback = () => viewName() === "similar" && parameters().has("like");

export function findSimilar(photos) {
  const by = viewName() === "similar" && parameters().get("by");
  if (fitAsExamples(photos)) go(link("similar", { like: idsOf(photos), by }), { anew: true });
}

/** Adds the photos to the query's examples ("like") or counter-examples ("unlike"). */
export function giveFeedback(side, photos) {
  const [given, ids] = [parameters(), idsOf(photos)];
  const others = (name) => given.getAll(name).filter((id) => !ids.includes(id));
  const sides = { like: others("like"), unlike: others("unlike") };
  sides[side].push(...ids);
  if (!sides.like.length) toast("A search needs at least one example to be like");
  else if (fitAsExamples(Object.values(sides).flat())) go(amended(sides));
}

function fitAsExamples({ length }) {
  if (length > MOST_EXAMPLES) toast(`A search takes up to ${MOST_EXAMPLES} examples`);
  return length <= MOST_EXAMPLES;
}

/** The photos are looked up again, since one may have been renamed a moment ago. */
export const copyPaths = reporting(async (photos) => {
  const now = await lookUp(idsOf(photos));
  const [present, gone] = [now.filter((p) => !p.isGone), now.filter((p) => p.isGone)];
  if (!present.length) throw goneFailure(gone);
  await navigator.clipboard.writeText(present.map(({ uri }) => lineOf(uri)).join("\n"));
  toast(
    `Copied ${counted(present.length, "path")}. ${gone.length ? goneMessage(gone) : ""}`.trim(),
  );
});

export const copyPicture = reporting(async ({ id }) => {
  toast("Copying the picture…", { stay: true });
  // It is given as a promise, since the browser lets a page write only just after a click.
  await navigator.clipboard.write([new ClipboardItem({ "image/png": fullSizePng(id) })]);
}, "Copied the picture.");

/** Photos that cannot be read are left out and named. */
export const download = reporting(async (photos) => {
  if (photos.length > MOST_DOWNLOADS) {
    throw new Error(`download up to ${counted(MOST_DOWNLOADS, "photo")} at a time`);
  }
  const ids = await postJson("downloadable", idsOf(photos));
  const query = new URLSearchParams(ids.map((id) => ["id", id]));
  if (ids.length) el("a", { href: `api/download?${query}`, download: "" }).click();
  const missing = photos.filter(({ id }) => !ids.includes(id));
  if (missing.length) toast(`Could not download ${namesOf(missing)}: offline or gone`);
});

async function fullSizePng(id) {
  const bitmap = await createImageBitmap(await render(id));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  return canvas.convertToBlob();
}
