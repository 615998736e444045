// Marking photos as not copies of each other, and undoing that.
//
// An action has a `label`, and `run(photo, photos)` for one card or `run(photos)` for a group.

import { ask } from "../api.js";
import { namesOf } from "../format.js";
import { currentList } from "../list/list.js";
import { idsOf } from "../photos.js";
import { toast } from "../toast.js";

export const dismissCopy = {
  label: "Not a copy",
  /** The first card is what the others are copies of. */
  skipsFirst: true,
  async run(copy, [original]) {
    const request = { type: "dismiss", original: original.id, copy: copy.id };
    await send([request]);
    const undo = () => send([{ ...request, undo: true }]);
    toast(`Marked ${namesOf([copy])} as not a copy of ${namesOf([original])}`, { undo });
  },
};

export const dismissGroup = {
  label: "None of these are copies",
  async run(photos) {
    const ids = idsOf(photos);
    const { dismissals } = await ask({ type: "dismissals" });
    // Undoing this must leave the marks that were there before.
    const earlier = dismissals
      .filter(({ original, copy }) => ids.includes(original.id) && ids.includes(copy.id))
      .map(({ original, copy }) => ({ type: "dismiss", original: original.id, copy: copy.id }));
    const request = { type: "dismiss_group", photos: ids };
    await send([request]);
    const undo = () => send([{ ...request, undo: true }, ...earlier]);
    toast(`Marked ${namesOf(photos)} as not copies of each other`, { undo });
  },
};

export const restoreCopy = {
  label: "Remove its marks",
  async run(photo) {
    const request = { type: "dismiss", copy: photo.id, undo: true };
    await send(photo.toldApartFrom.map((original) => ({ ...request, original })));
    toast(`${namesOf([photo])} can count as a copy again`);
  },
};

export const restoreGroup = {
  label: "Count as copies again",
  async run(photos) {
    await send([{ type: "dismiss_group", photos: idsOf(photos), undo: true }]);
    toast(`${namesOf(photos)} can count as copies again`);
  },
};

async function send(requests) {
  for (const request of requests) await ask(request);
  await currentList?.refresh();
}
