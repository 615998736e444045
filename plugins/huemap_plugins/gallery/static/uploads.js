// Searching with pictures that are dropped, pasted or chosen.

import { go, link } from "./address.js";
import { isOutage, post } from "./api.js";
import { el } from "./dom.js";
import { isDraggingOut } from "./dragging.js";
import { counted, sentence } from "./format.js";
import { latest, pollStatus } from "./status.js";
import { hideToast, reporting, toast } from "./toast.js";

const MEGABYTE = 1 << 20;
const MOST_AT_ONCE = 20;

/** A file that cannot be used is named, and the search goes on with the others. */
const searchWith = reporting(async (files) => {
  // This also makes sure that it is still our own server that would get the pictures.
  await pollStatus();
  if (files.length > MOST_AT_ONCE) throw new Error(`search with up to ${MOST_AT_ONCE} pictures`);
  toast(`Reading ${counted(files.length, "picture")}…`, { stay: true });
  const [like, problems] = [new Set(), []];
  for (const file of files) {
    try {
      like.add(await upload(file));
    } catch (error) {
      if (isOutage(error)) throw error;
      problems.push(sentence(`left out “${file.name}”: ${error.message}`));
    }
  }
  if (like.size) go(link("similar", { like: [...like] }), { anew: true });
  if (problems.length) toast(problems.join("\n"));
  else hideToast();
});

async function upload(file) {
  const limit = latest?.upload_megabytes;
  if (file.size > limit * MEGABYTE) throw new Error(`it is over the limit of ${limit} MB`);
  // Sending a folder or an unreadable file would fail as if the server were down.
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("it is a folder, or cannot be read");
  });
  return (await (await post("upload", new Blob([bytes]))).json()).id;
}

export function choosePicture() {
  const onchange = ({ target }) => searchWith([...target.files]);
  el("input", { type: "file", multiple: true, onchange }).click();
}

function receive(event, transfer) {
  document.body.classList.remove("dropping");
  if (!transfer.files.length) return;
  event.preventDefault();
  searchWith([...transfer.files]);
}

addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) =>
  isDraggingOut() ? event.preventDefault() : receive(event, event.dataTransfer),
);
addEventListener("dragover", (event) => {
  if (isDraggingOut() || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
});
