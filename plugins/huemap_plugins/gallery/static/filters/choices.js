// The filters that are chosen from a list: shape, size, type, rating and camera.

import { amended, go } from "../address.js";
import { el, fillIfChanged } from "../dom.js";

const SHAPES = ["landscape", "portrait", "square", "panorama"];
const LONG_SIDES = [1000, 1920, 2560, 3840, 6000];
const STARS = [1, 2, 3, 4, 5];
const TYPE_NAMES = {
  photo: "Photos, not RAW",
  video: "Videos",
  vector: "Vector drawings",
  heif: "HEIC",
  webp: "WebP",
  jxl: "JPEG XL",
};

export const shapeFilter = choiceFilter("shape", "Shape", {
  choices: () => SHAPES,
  nameOf: (shape) => shape[0].toUpperCase() + shape.slice(1),
});

export const sizeFilter = choiceFilter("min_size", "Size", {
  parse: Number,
  choices: () => LONG_SIDES,
  nameOf: (side) => `${side.toLocaleString()} px or more`,
});

export const typeFilter = choiceFilter("type", "Type", {
  choices: (facets) => commonestFirst(facets.types),
  nameOf: (type) => (Object.hasOwn(TYPE_NAMES, type) ? TYPE_NAMES[type] : type.toUpperCase()),
});

export const ratingFilter = choiceFilter("rating", "Rating", {
  parse: Number,
  choices: (facets) => (facets.rated ? STARS : []),
  nameOf: (stars) => (stars === 5 ? "5 stars" : `${stars} star${stars > 1 ? "s" : ""} or more`),
});

export const cameraFilter = choiceFilter("camera", "Camera", {
  choices: (facets) => commonestFirst(facets.cameras),
  nameOf: (camera) => camera,
});

/** `name` is both the scope's field and the address's. A list with nothing to offer is hidden. */
function choiceFilter(name, label, { choices, nameOf, parse = (text) => text }) {
  function control() {
    const onchange = () => go(amended({ [name]: select.value }));
    const select = el("select", { name, "aria-label": label, onchange });
    const element = el("label", { hidden: true }, label, select);
    const option = (value) => el("option", { value }, nameOf(value));
    return {
      element,
      update(scope, facets) {
        // A command can ask for a value that the list does not have.
        const values = [...new Set([...choices(facets), scope[name]])].filter(Boolean);
        fillIfChanged(select, values, () => [
          el("option", { value: "" }, "Any"),
          values.map(option),
        ]);
        select.value = scope[name] ?? "";
        element.hidden = !values.length;
      },
    };
  }
  return {
    parameters: [name],
    scope: (given) => ({ [name]: parse(given.get(name)) }),
    summary: (scope) => scope[name] && nameOf(scope[name]),
    control,
  };
}

const commonestFirst = (counts) => Object.keys(counts).sort((a, b) => counts[b] - counts[a]);
