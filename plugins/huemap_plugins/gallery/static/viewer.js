// The large view of one photo, over whichever view is open.

import * as actions from "./actions.js";
import { amended, go, link, remembered } from "./address.js";
import { ask, askPictures } from "./api.js";
import { textOf } from "./colour/mixture.js";
import { button, el, fill, icon, iconButton, section, style } from "./dom.js";
import { preview, show } from "./previews.js";
import { dateOf, folderOf, nameOf, pathOf, sentence, sizeOf } from "./words.js";

// A held arrow key passes photos by without decoding each.
const SETTLE_MS = 60;
// A small picture is enlarged no further.
const MOST_ENLARGED = 2;

const stage = el(".stage", { onclick: ({ target }) => target === stage && close() });
const facts = el("aside.facts");
const steps = [
  iconButton("Previous photo", () => step(-1), "previous"),
  iconButton("Next photo", () => step(1), "next"),
];
const dialog = el(
  "dialog.viewer",
  { "aria-label": "Photo", tabindex: -1, autofocus: true, oncancel, onkeydown },
  el(".frame", {}, stage, el(".steps", {}, steps), iconButton("Close", close, "close")),
  facts,
);
document.body.append(dialog);

let shownId = null;
let loading = null;
let results = null;

/** The results that the arrows walk through. */
export function walkThrough(given, signal) {
  results = given;
  signal.addEventListener("abort", () => results === given && (results = null));
}

export function view(id) {
  go(amended({ photo: id }), { state: { ...remembered(), overResults: true } });
}

export function updateViewer(id) {
  steps.forEach((each, at) => (each.hidden = !results?.beside(id, at ? 1 : -1)));
  if (id === shownId) return;
  const last = shownId;
  shownId = id;
  loading?.abort();
  if (id) {
    if (!dialog.open) dialog.showModal();
    // The other buttons are about to be replaced.
    if (!steps.some((each) => each === document.activeElement && !each.hidden)) dialog.focus();
    loading = new AbortController();
    present(id, loading.signal);
  } else {
    dialog.close();
    [stage, facts].forEach((part) => fill(part));
    results?.focusOn(last);
  }
}

function close() {
  if (remembered().overResults) history.back();
  else go(amended({}), { replace: true });
}

function step(by) {
  const next = results?.beside(shownId, by);
  if (next) go(amended({ photo: next.id }), { replace: true, state: remembered() });
}

function oncancel(event) {
  event.preventDefault();
  close();
}

function onkeydown({ key, altKey }) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && !altKey) step(by);
}

async function present(id, signal) {
  try {
    const photo = await ask({ type: "describe", photo: id }, signal);
    const image = preview(photo, { alt: nameOf(photo.uri) });
    if (photo.width) {
      const [width, height] = [photo.width, photo.height].map((side) => side * MOST_ENLARGED);
      style(image, { "max-width": width, "max-height": height });
    }
    fill(stage, image);
    fill(facts, factsOf(photo));
    await new Promise((settled) => setTimeout(settled, SETTLE_MS));
    const long_side = Math.ceil(Math.max(stage.clientWidth, stage.clientHeight) * devicePixelRatio);
    const [large] = await askPictures({ type: "render", id, long_side }, signal);
    show(image, large);
  } catch (error) {
    if (signal.aborted) return;
    fill(stage, el("p", { role: "alert" }, sentence(error.message)));
    fill(facts);
  }
}

function factsOf(photo) {
  const { id, uri, width, height, size, date, palette, keywords, companion_uris: others } = photo;
  const measures = [width && `${width} × ${height}`, size && sizeOf(size)].filter(Boolean);
  const folder = uri && folderOf(uri);
  const act = (label, action, name, subject = photo, disabled = photo.offline) =>
    button(label, () => action(subject), name, { disabled });
  const feedback = (side) => (photos) => actions.giveFeedback(side, photos);
  return [
    el(
      "section",
      {},
      el("h1", {}, nameOf(uri)),
      date && el("p", {}, dateOf(date)),
      el("p", {}, measures.join(" · ")),
      uri && el("a.path", { href: link("map", { in: folder }) }, pathOf(folder)),
      photo.offline && el("p.note", {}, "Offline: this is the preview kept of it."),
      photo.provisional && el("p.note", {}, "Provisional: so far indexed by its thumbnail."),
    ),
    el(
      ".actions",
      {},
      button("Find similar", () => actions.findSimilar([photo]), "search", { "data-main": true }),
      actions.takesFeedback() && [
        act("More like this", feedback("like"), "plus", [photo], false),
        act("Less like this", feedback("unlike"), "minus", [photo], false),
      ],
      el("a.button", { href: link("map", { at: id }) }, icon("map"), "Show on the map"),
    ),
    section("Colours", paletteLink(palette)),
    keywords.length && section("Keywords", el(".keywords", {}, keywords.map(keywordLink))),
    uri &&
      el(
        ".actions",
        {},
        act("Open", actions.openPhoto, "open"),
        act("Show in folder", actions.revealPhoto, "folder"),
        act("Copy picture", actions.copyPicture, "picture"),
        act("Copy path", actions.copyPaths, "copy", [photo], false),
        act("Download", actions.download, "download", [photo]),
      ),
    others.length &&
      section(
        "Also as",
        others.map((other) => el("p.path", {}, pathOf(other))),
      ),
  ];
}

function paletteLink(palette) {
  const label = "Search with these colours";
  const swatches = palette.map(({ colour, percent }) =>
    el("span", { style: { background: colour, "flex-grow": `${percent}` } }),
  );
  const href = link("search", { q: textOf(palette) });
  return el("a.strip", { href, "aria-label": label, title: label }, swatches);
}

const keywordLink = (keyword) => el("a", { href: link("search", { q: keyword }) }, keyword);
