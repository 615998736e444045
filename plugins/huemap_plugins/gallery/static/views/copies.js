// The verified copies of one picture.

import { MOST_RESULTS, ask } from "../api.js";
import { dismissCopy, dismissGroup } from "../copies/dismissing.js";
import { groupsPage, groupsReply, noneFound } from "../copies/page.js";
import { scopeOf } from "../filters/filters.js";
import { counted } from "../format.js";
import { describe } from "../photos.js";

export function mount(main, signal) {
  const heading = ({ copies }) => (copies ? counted(copies, "copy", "copies") : "No copies");
  const options = { fetchPage, heading, nothing: noneFound("copies") };
  const show = groupsPage(main, signal, "Copies", options);
  return (given) => show(given, { photo: given.get("of") ?? "", scope: scopeOf(given) });
}

async function fetchPage({ photo, scope }) {
  const original = await describe(photo);
  const request = { type: "copies", photo, scope, limit: MOST_RESULTS, every_file: true };
  const { matches, total, complete } = await ask(request);
  const group = {
    photos: [original, ...matches],
    label: "this picture",
    // A picture from outside the library cannot be marked.
    ...(original.uri && { cardAction: dismissCopy, groupAction: dismissGroup }),
  };
  const notice = !complete && "photos are still being compared, so there may be more";
  return { ...groupsReply([group]), copies: total, complete, notice };
}
