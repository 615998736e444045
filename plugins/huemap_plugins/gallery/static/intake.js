// Searching with a picture that is dropped, pasted or chosen.

import { go, link } from "./address.js";
import { post } from "./api.js";
import { el } from "./dom.js";
import { beat, pulse } from "./pulse.js";
import { dismiss, reporting, toast } from "./toast.js";

const MEGABYTE = 1 << 20;
const MOST_AT_ONCE = 20;

const searchWith = reporting(async (files) => {
  // Also makes sure that it is still our own server that would get the picture.
  await beat();
  const limit = pulse?.upload_megabytes;
  if (files.length > MOST_AT_ONCE) throw new Error(`search with up to ${MOST_AT_ONCE} pictures`);
  if (files.some((file) => file.size > limit * MEGABYTE)) {
    throw new Error(`that file is over the limit of ${limit} MB for a picture`);
  }
  toast("Reading the picture…", { stay: true });
  const like = [];
  for (const file of files) like.push((await (await post("upload", file)).json()).id);
  dismiss();
  go(link("similar", { like }));
});

export function choosePicture() {
  const onchange = ({ target }) => searchWith([...target.files]);
  el("input", { type: "file", multiple: true, onchange }).click();
}

function take(event, transfer) {
  document.body.classList.remove("dropping");
  if (!transfer.files.length) return;
  event.preventDefault();
  searchWith([...transfer.files]);
}

addEventListener("paste", (event) => take(event, event.clipboardData));
addEventListener("drop", (event) => take(event, event.dataTransfer));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
});
