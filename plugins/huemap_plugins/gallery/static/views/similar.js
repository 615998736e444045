// Photos like some examples, and unlike others.

import { amended, go, parameters } from "../address.js";
import { ask } from "../api.js";
import { button, choice, el, fill, iconButton, section } from "../dom.js";
import { choosePicture } from "../intake.js";
import { preview } from "../previews.js";
import { onPulse, pulse } from "../pulse.js";
import { resultsPage } from "../results/page.js";
import { addressSwitch } from "../switch.js";
import { viewLink } from "../viewer.js";

const SIMILARITIES = {
  overall: "Overall",
  look: "Look",
  colour: "Colour",
  layout: "Layout",
  scenery: "Scenery",
  objects: "Objects",
  subject: "Subject",
};
const NEED_SUBJECT = ["overall", "subject"];
// These part a picture into objects and scenery, and have thresholds to be strict about.
const BY_REGIONS = ["layout", "scenery", "objects"];
const OVERLAY_PIXELS = 512;
const OUTLINE_PIXELS = 5;

const hasSubject = () => "subject" in (pulse?.status.stages ?? {});
/** What the daemon does when no `by` is sent. */
const usualSimilarity = () => (hasSubject() ? "overall" : "look");

export function mount(main, signal) {
  const lists = { like: el(".examples"), unlike: el(".examples") };
  const sections = { like: section("Like", lists.like), unlike: section("Unlike", lists.unlike) };
  const by = choice("Compare by", SIMILARITIES, (value) =>
    go(amended({ by: value !== usualSimilarity() && value, strict: null })),
  );
  const showBy = () =>
    by.show(parameters().get("by") ?? usualSimilarity(), hasSubject() ? [] : NEED_SUBJECT);
  onPulse(showBy, signal);
  const strict = addressSwitch("strict", "Close matches only");
  const comparing = section("Compare by", by.element, strict.element);
  const show = resultsPage(main, signal, sections.like, sections.unlike, comparing);

  return (given) => {
    const sides = { like: given.getAll("like"), unlike: given.getAll("unlike") };
    const byRegions = BY_REGIONS.includes(given.get("by"));
    for (const [side, ids] of Object.entries(sides)) {
      sections[side].hidden = !ids.length;
      if (lists[side].dataset.shown === `${ids} ${byRegions}`) continue;
      lists[side].dataset.shown = `${ids} ${byRegions}`;
      fill(
        lists[side],
        ids.map((id) => example(side, id, ids, byRegions)),
      );
    }
    showBy();
    strict.element.hidden = !byRegions;
    const request = {
      type: "similar",
      ...sides,
      by: given.get("by"),
      strict: strict.follow(given),
    };
    show(given, sides.like.length ? request : null, ...invitation());
  };
}

function example(side, id, all, withObjects) {
  const noun = `${side === "like" ? "example" : "counter-example"} ${all.indexOf(id) + 1}`;
  const remove = () => go(amended({ [side]: all.filter((other) => other !== id) }));
  const title = withObjects && "Outlined: the parts taken for man-made objects";
  return el(
    ".example",
    { title },
    viewLink(id, `View ${noun}`, preview({ id })),
    withObjects && objectsOverlay(id),
    iconButton(`Remove ${noun}`, remove, "close"),
  );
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
  // The results say what is wrong with an example.
  ask({ type: "describe", photo: id, objects: true }).then(paint, () => {});
  return canvas;
}

const invitation = () => [
  el("h1", {}, "Find photos that look like a picture"),
  el("p", {}, "Drop or paste one here, or open any photo and choose “Find similar”."),
  button("Choose a picture", choosePicture, "picture", { "data-main": true }),
];
