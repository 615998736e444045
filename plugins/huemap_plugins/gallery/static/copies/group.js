// A picture and its copies side by side, with the area that they share outlined.

import { revealPhoto } from "../actions.js";
import { button, el, fill, iconButton, svg } from "../dom.js";
import { folderOf, measuresOf, nameOf, pathOf, sentence } from "../format.js";
import { preview } from "../previews.js";
import { selection } from "../selection/selection.js";
import { reporting } from "../toast.js";
import { viewerLink } from "../viewer/link.js";

// Five thousand identical files are one group.
export const CARDS_AT_ONCE = 12;
// An outline this near the corners, as a share of the sides, would only frame the picture.
const WHOLE = 0.02;

/**
 * The first card has the group's `label` and `remark`, and outlines what the copies show of it.
 * `cardParts(photo)` adds to each card, and `onCompare(photos)` is offered as a button.
 */
export function group(options, photos, count, showMore) {
  const { label, remark, cardAction, cardParts, groupAction, onCompare } = options;
  const [original, ...copies] = photos.slice(0, count);
  const actionFor = (photo) => cardAction && actionButton(cardAction, photo, photos);
  const firstAction = !cardAction?.skipsFirst && actionFor(original);
  const first = card(original, label, remark, firstAction, cardParts?.(original));
  const compareWith = (...some) => outline(first, ...some.map((copy) => copy.original_outline));
  compareWith(...copies);

  const cards = copies.map((copy) => {
    const differences = copy.kind !== "identical" && copy.differences;
    const each = card(copy, copy.kind, differences, actionFor(copy), cardParts?.(copy));
    for (const type of ["pointerenter", "focusin"]) {
      each.addEventListener(type, () => compareWith(copy));
    }
    return outline(each, copy.outline);
  });
  const rest = photos.length - count;
  const more = rest > 0 && el("li.more", {}, button(`${rest.toLocaleString()} more`, showMore));
  // In a pair, the card's own button says the same.
  const isOffered = groupAction && photos.length > (cardAction ? 2 : 1);
  return el(
    "section.group",
    { "aria-label": `Group of ${nameOf(original.uri)}` },
    el("ul", {}, first, cards, more),
    el(
      ".buttons",
      {},
      onCompare && photos.length > 1 && button("Compare", () => onCompare(photos)),
      isOffered && actionButton(groupAction, photos),
    ),
  );
}

const actionButton = ({ label, run }, ...subjects) =>
  button(
    label,
    reporting(() => run(...subjects)),
  );

function card(photo, label, remark, action, parts) {
  const { id, uri, width, height, offline } = photo;
  const badge = [label, offline && "offline"].filter(Boolean).join(", ");
  return el(
    "li.copy",
    { "data-id": id },
    el(
      ".picture",
      { style: { "--shape": `${width / height || 1}` } },
      viewerLink(photo, nameOf(uri), [preview(photo), el(".outline")]),
      badge && el("span.kind", {}, badge),
      uri && iconButton("Select", () => selection.toggle(photo), "tick", { role: "checkbox" }),
    ),
    el("b", {}, nameOf(uri)),
    remark && el("p.remark", {}, sentence(remark)),
    el("p", {}, measuresOf(photo)),
    uri && el("p.path", {}, pathOf(folderOf(uri))),
    parts,
    el(
      ".buttons",
      {},
      uri && button("Show in folder", () => revealPhoto(photo), null, { disabled: offline }),
      action,
    ),
  );
}

const isPart = (corners) => corners?.flat().some((at) => at > WHOLE && at < 1 - WHOLE);

function outline(element, ...areas) {
  const polygons = areas.filter(isPart).map((each) => svg("polygon", { points: each.join(" ") }));
  const frame = { viewBox: "0 0 1 1", preserveAspectRatio: "none" };
  const named = { role: "img", "aria-label": "The shared area" };
  fill(element.querySelector(".outline"), polygons.length && svg("svg", { ...frame, ...named }, polygons));
  return element;
}
