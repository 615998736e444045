// One photo in the grid, with its marks and buttons.

import { giveFeedback, takesFeedback } from "../actions.js";
import { amended, isPlainClick } from "../address.js";
import { el, iconButton } from "../dom.js";
import { preview } from "../previews.js";
import { view } from "../viewer.js";
import { nameOf } from "../words.js";

export function tile(photo, selection) {
  const name = nameOf(photo.uri);
  const others = photo.companion_uris.length;
  const marks = [photo.offline && "offline", photo.provisional && "provisional"].filter(Boolean);
  const select = (event) => selection.toggle(photo, { range: event.shiftKey });

  // A tile can outlast its query.
  const onpointerenter = ({ target }) => (target.href = amended({ photo: photo.id }));

  function onclick(event) {
    if (isPlainClick(event) && !selection.size) view(photo.id);
    else select(event);
    event.preventDefault();
  }

  return el(
    ".tile",
    { role: "listitem", "data-id": photo.id },
    el(
      "a",
      {
        href: amended({ photo: photo.id }),
        "aria-label": [name, ...marks].join(", "),
        onclick,
        onpointerenter,
      },
      preview(photo),
      el("span.name", {}, name),
      el(
        "span.marks",
        {},
        [...marks, others && `+${others}`].map((mark) => mark && el("span", {}, mark)),
      ),
    ),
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
