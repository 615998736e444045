// One photo in the grid, with its badges and buttons.

import { giveFeedback, takesFeedback } from "../actions.js";
import { el, icon, iconButton } from "../dom.js";
import { nameOf } from "../format.js";
import { preview } from "../previews.js";
import { selection } from "../selection/selection.js";
import { isVideo, lengthOf } from "../videos.js";
import { viewerLink } from "../viewer/link.js";

const FEEDBACK_KEYS = { "+": "like", "=": "like", "-": "unlike" };

/** Returns a key that differs whenever the photo's tile would. */
export const tileKey = ({ id, uri, picture, offline, provisional, companion_uris }) =>
  [id, uri, picture, offline, provisional, companion_uris.length].join();

export function tile(photo, list) {
  const name = nameOf(photo.uri);
  const others = photo.companion_uris.length;
  const states = [photo.offline && "offline", photo.provisional && "provisional"].filter(Boolean);
  const select = ({ shiftKey }) => selection.toggle(photo, shiftKey && list.photos);
  const badges = [...states, others && `+${others}`].map((text) => text && el("span", {}, text));
  const length = isVideo(photo) && lengthOf(photo.duration);
  if (length) badges.push(el("span.length", {}, icon("play"), length));
  const label = [name, length && `video, ${length}`, ...states].filter(Boolean).join(", ");
  const face = [preview(photo), el("span.name", {}, name), el("span.marks", {}, badges)];

  return el(
    ".tile",
    { role: "listitem", "data-id": photo.id },
    viewerLink(photo, label, face, { onModifiedClick: select }),
    iconButton("Select", select, "tick", { role: "checkbox" }),
    takesFeedback() &&
      el(
        ".feedback",
        {},
        iconButton("More like this", () => giveFeedback("like", [photo]), "plus"),
        iconButton("Less like this", () => giveFeedback("unlike", [photo]), "minus"),
      ),
  );
}

/** Acts on a key for the focused photo, one of `photos`, and returns whether it was such a key. */
export function handlePhotoKey({ key, shiftKey, target }, photo, photos) {
  const side = takesFeedback() && FEEDBACK_KEYS[key];
  if (key === " " && target.matches("a")) selection.toggle(photo, shiftKey && photos);
  else if (side) giveFeedback(side, [photo]);
  else return false;
  return true;
}
