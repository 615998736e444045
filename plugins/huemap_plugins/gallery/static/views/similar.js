// Photos like some examples, and unlike others.

import { amended, go, parameters } from "../address.js";
import { ask } from "../api.js";
import { button, choice, el, fillIfChanged, iconButton, section } from "../dom.js";
import { nameOf } from "../format.js";
import { queryPage } from "../list/page.js";
import { Marquee, cropOf, isPart, partOf, wholeOf } from "../parts.js";
import { goneFailure, goneMessage, idsOf, lookUpExamples } from "../photos.js";
import { preview } from "../previews.js";
import { Resource } from "../resource.js";
import { hasSubjectModel, onStatus } from "../status.js";
import { addressSwitch } from "../switch.js";
import { choosePicture } from "../uploads.js";
import { viewerLink } from "../viewer/link.js";

const SIMILARITIES = {
  overall: "Overall",
  look: "Look",
  colour: "Colour",
  sketch: "Sketch",
  layout: "Layout",
  scenery: "Scenery",
  objects: "Objects",
  subject: "Subject",
};
// These part a picture into objects and scenery, and have thresholds to be strict about.
const BY_REGIONS = ["layout", "scenery", "objects"];
const OVERLAY_PIXELS = 512;
const OUTLINE_PIXELS = 5;

const SIDES = {
  like: { title: "Like", noun: "example" },
  unlike: { title: "Unlike", noun: "counter-example" },
};


export function mount(main, signal) {
  const sides = Object.entries(SIDES).map(([name, { title }]) => {
    const cards = el(".examples");
    return { name, cards, element: section(title, cards) };
  });
  const examples = new Resource(signal, { load: lookUpSides, onChange: drawExamples });
  function drawExamples() {
    const withObjects = BY_REGIONS.includes(parameters().get("by"));
    for (const { name, cards, element } of sides) {
      const photos = examples.value?.[name] ?? [];
      const draw = () => photos.map((photo, at) => example(name, photo, at, withObjects));
      element.hidden = !photos.length;
      fillIfChanged(cards, [photos, withObjects], draw);
    }
  }

  const by = choice("Compare by", SIMILARITIES, (value) =>
    go(amended({ by: value !== "overall" && value, strict: null })),
  );
  const showBy = () => by.show(parameters().get("by") ?? "overall", hasSubjectModel() ? [] : ["subject"]);
  onStatus(showBy, signal);
  const strict = addressSwitch("strict", "Close matches only");
  const comparing = section("Compare by", by.element, strict.element);
  const controls = [...sides.map(({ element }) => element), comparing];
  const show = queryPage(main, signal, controls, { fetchPage, invitation });

  return (given) => {
    const ids = { like: given.getAll("like"), unlike: given.getAll("unlike") };
    examples.set(ids);
    drawExamples();
    showBy();
    strict.element.hidden = !BY_REGIONS.includes(given.get("by"));
    const request = { type: "similar", ...ids, by: given.get("by"), strict: strict.follow(given) };
    show(given, ids.like.length ? request : null);
  };
}

async function lookUpSides(ids) {
  const [like, unlike] = await Promise.all([ids.like, ids.unlike].map(lookUpExamples));
  // A lone example is shown whole, with a rectangle to drag on it.
  if (like.length === 1) like[0].whole = (await lookUpExamples([wholeOf(like[0].id)]))[0];
  return { like, unlike };
}

/** An example that has been deleted is named and left out, and the search goes on without it. */
async function fetchPage(request, page) {
  try {
    return await ask({ ...request, ...page });
  } catch (error) {
    if (error.code !== "not-found") throw error;
    const sides = await lookUpSides(request);
    const gone = [...sides.like, ...sides.unlike].filter(({ isGone }) => isGone);
    const present = (photos) => idsOf(photos.filter(({ isGone }) => !isGone));
    const [like, unlike] = [sides.like, sides.unlike].map(present);
    if (!gone.length) throw error;
    if (!like.length) throw goneFailure(gone);
    const reply = await ask({ ...request, like, unlike, ...page });
    return { ...reply, notice: `Left out of the search: ${goneMessage(gone)}` };
  }
}

function example(side, photo, at, withObjects) {
  const noun = `${SIDES[side].noun} ${at + 1}`;
  const others = () =>
    parameters()
      .getAll(side)
      .filter((id) => id !== photo.id);
  const remove = iconButton(`Remove ${noun}`, () => go(amended({ [side]: others() })), "close");
  if (photo.isGone) {
    return el(".example.deleted", {}, el("s", {}, photo.uri ? nameOf(photo.uri) : "Gone"), remove);
  }
  const outlined = withObjects ? "\nOutlined: the parts taken for man-made objects" : "";
  const shown = photo.whole ?? photo;
  const picture = [
    viewerLink(shown, `View ${noun}`, preview(shown), { among: "examples" }),
    withObjects && objectsOverlay(shown.id),
  ];
  const title = nameOf(shown.uri) + outlined;
  return el(".example", { title }, photo.whole ? croppable(photo, picture) : picture, remove);
}

/** A drag on the picture searches with that part of it, and a click opens it. */
function croppable({ id, whole }, picture) {
  const searchWith = (like) => go(amended({ like }));
  const marquee = new Marquee((crop) => searchWith(partOf(whole.id, crop)));
  picture[0].append(marquee.element);
  marquee.show(isPart(id) ? cropOf(id) : null);
  const hint = isPart(id)
    ? button("Use the whole picture", () => searchWith(whole.id), "whole")
    : "Drag on the picture to search with a part of it.";
  const shape = { "--shape": `${whole.width / whole.height || 1}` };
  return [el(".croppable", { style: shape }, picture), el("p.part-hint", {}, hint)];
}

/** Outlines the blocks that are taken for objects. */
function objectsOverlay(id) {
  const canvas = el("canvas", { "aria-hidden": "true" });
  const paint = ({ objects, width, height }) => {
    const shape = Math.sqrt(width / height) || 1;
    Object.assign(canvas, { width: OVERLAY_PIXELS * shape, height: OVERLAY_PIXELS / shape });
    const pen = canvas.getContext("2d");
    const [across, down] = [canvas.width / objects[0].length, canvas.height / objects.length];
    pen.fillStyle = "#ffd83d";
    objects.forEach((flags, row) =>
      flags.forEach((isObject, column) => {
        const [x, y, edge] = [column * across, row * down, OUTLINE_PIXELS];
        if (!isObject) return;
        if (!objects[row - 1]?.[column]) pen.fillRect(x, y, across, edge);
        if (!objects[row + 1]?.[column]) pen.fillRect(x, y + down - edge, across, edge);
        if (!flags[column - 1]) pen.fillRect(x, y, edge, down);
        if (!flags[column + 1]) pen.fillRect(x + across - edge, y, edge, down);
      }),
    );
  };
  // The list says what is wrong with an example.
  ask({ type: "describe", photo: id, objects: true }).then(paint, () => {});
  return canvas;
}

const invitation = () => [
  el("h1", {}, "Find photos that look like a picture"),
  el("p", {}, "Drop or paste one here, or open any photo and choose “Find similar”."),
  button("Choose a picture", choosePicture, "picture", { "data-main": true }),
];
