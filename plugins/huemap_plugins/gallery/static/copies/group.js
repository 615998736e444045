// A picture and its copies side by side, with the area that they share outlined.

import { revealPhoto } from "../actions.js";
import { ask } from "../api.js";
import { button, el, fill, svg } from "../dom.js";
import { preview } from "../previews.js";
import { reporting } from "../toast.js";
import { viewLink } from "../viewer.js";
import { folderOf, measuresOf, nameOf, pathOf, sentence } from "../words.js";

// Five thousand identical files are one group.
const CARDS_AT_ONCE = 12;
// An outline this near the corners, as a share of the sides, would only frame the picture.
const WHOLE = 0.02;

/** The first card is the `original`, with a `remark`. It outlines what the copy in hand shows. */
export function group(original, label, remark, copies) {
  const first = card(original, label, remark);
  const element = el("ul.group", { "aria-label": `Copies of ${nameOf(original.uri)}` }, first);
  const compareWith = (copy) => outline(first, copy?.original_outline);
  compareWith(copies.find((copy) => isPart(copy.original_outline)));

  function showFrom(start) {
    const end = start + CARDS_AT_ONCE;
    const cards = copies.slice(start, end).map((copy) => {
      const each = card(copy, copy.kind, copy.kind !== "identical" && copy.differences);
      if (original.uri) each.lastChild.append(dismissButton(original, copy, each));
      for (const type of ["pointerenter", "focusin"])
        each.addEventListener(type, () => compareWith(copy));
      return outline(each, copy.outline);
    });
    const showMore = () => (more.remove(), showFrom(end).querySelector("a").focus());
    const more = el(
      "li.more",
      {},
      button(`${(copies.length - end).toLocaleString()} more`, showMore),
    );
    element.append(...cards, ...(end < copies.length ? [more] : []));
    return cards[0];
  }
  showFrom(0);
  return element;
}

function card(photo, label, remark) {
  const { id, uri, width, height, offline } = photo;
  const shape = { "--shape": `${width / height || 1}` };
  const picture = viewLink(id, nameOf(uri), [preview(photo), el(".outline")]);
  return el(
    "li.copy",
    { "data-id": id },
    el(
      ".mount",
      { style: shape },
      picture,
      el("span.kind", {}, label + (offline ? ", offline" : "")),
    ),
    el("b", {}, nameOf(uri)),
    remark && el("p.remark", {}, sentence(remark)),
    el("p", {}, measuresOf(photo)),
    uri && el("p.path", {}, pathOf(folderOf(uri))),
    el(
      ".buttons",
      {},
      uri && button("Show in folder", () => revealPhoto(photo), null, { disabled: offline }),
    ),
  );
}

const isPart = (corners) => corners?.flat().some((at) => at > WHOLE && at < 1 - WHOLE);

function outline(element, corners) {
  const polygon = isPart(corners) && svg("polygon", { points: corners.join(" ") });
  const frame = { viewBox: "0 0 1 1", preserveAspectRatio: "none" };
  const named = { role: "img", "aria-label": "The shared area" };
  fill(element.querySelector(".outline"), polygon && svg("svg", { ...frame, ...named }, polygon));
  return element;
}

/** The card stays where it is, so that the choice can be undone. */
function dismissButton(original, copy, element) {
  const toggle = reporting(async () => {
    const undo = element.classList.contains("dismissed");
    await ask({ type: "dismiss", original: original.id, copy: copy.id, undo });
    element.classList.toggle("dismissed", !undo);
    element.querySelector(".kind").textContent = undo ? copy.kind : "not a copy";
    control.textContent = undo ? "Not a copy" : "Undo";
  });
  const control = button("Not a copy", toggle);
  return control;
}
