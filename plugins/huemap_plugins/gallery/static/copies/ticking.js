// The parts of a card that belong to the review: its tick, its set, and what only it has.

import { el } from "../dom.js";
import { nameOf, sizeOf } from "../format.js";
import { tickOf, toggleCompanion, toggleTick } from "./ticks.js";

// For each box on the page, the function that sets it from the ticks.
const painters = new WeakMap();

export function reviewParts(photo) {
  const { additions = [], rest_of_set: set = [] } = photo;
  const has = new Intl.ListFormat("en-GB").format(additions);
  return [
    has && el("p.note", {}, `Has ${has} that the best lacks.`),
    tickBox(photo),
    set.length > 0 &&
      el(
        "ul.set",
        { "aria-label": "The rest of its set" },
        set.map((file) => el("li", {}, setFile(photo, file))),
      ),
  ];
}

export function tickBox(photo) {
  const proof = el("small", { hidden: true }, "proved extra");
  const paint = (input) => {
    input.checked = Boolean(tickOf(photo));
    proof.hidden = !tickOf(photo)?.proved;
  };
  const label = `Tick ${nameOf(photo.uri)} for the trash`;
  const input = box(label, paint, () => toggleTick(photo), photo.offline);
  return el("label.for-trash", {}, input, "To the trash", proof);
}

function setFile(photo, file) {
  const words = `${nameOf(file.uri)} · ${sizeOf(file.size)}`;
  if (!file.stamp) return el("span", { title: "Another picture stays unless it is ticked" }, words);
  const paint = (input) => {
    input.disabled = !tickOf(photo);
    input.checked = file.stamp in (tickOf(photo)?.companions ?? {});
  };
  const title = "It goes with the photo if its twin stays. Tick it to let it go without one.";
  const label = `Tick ${nameOf(file.uri)} for the trash`;
  const input = box(label, paint, () => toggleCompanion(photo, file));
  return el("label", { title }, input, words);
}

function box(label, paint, onchange, disabled = false) {
  const input = el("input", { type: "checkbox", "aria-label": label, onchange, disabled });
  painters.set(input, paint);
  paint(input);
  return input;
}

export function showTicks(element) {
  for (const input of element.querySelectorAll("input")) painters.get(input)?.(input);
}
