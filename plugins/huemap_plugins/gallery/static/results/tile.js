// One photo in the grid, with its marks and buttons.

import { giveFeedback, takesFeedback } from "../actions.js";
import { isPlainClick } from "../address.js";
import { el, iconButton } from "../dom.js";
import { preview } from "../previews.js";
import { viewLink } from "../viewer.js";
import { nameOf } from "../words.js";

export function tile(photo, selection) {
  const name = nameOf(photo.uri);
  const others = photo.companion_uris.length;
  const marks = [photo.offline && "offline", photo.provisional && "provisional"].filter(Boolean);
  const select = (event) => selection.toggle(photo, { range: event.shiftKey });

  const selects = (event) => {
    const isSelecting = !isPlainClick(event) || selection.size > 0;
    if (isSelecting) select(event);
    return isSelecting;
  };
  const badges = [...marks, others && `+${others}`].map((mark) => mark && el("span", {}, mark));
  const face = [preview(photo), el("span.name", {}, name), el("span.marks", {}, badges)];

  return el(
    ".tile",
    { role: "listitem", "data-id": photo.id },
    viewLink(photo.id, [name, ...marks].join(", "), face, selects),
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
