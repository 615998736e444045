// What the large view says of a photo, and offers to do with it.

import * as actions from "./actions.js";
import { link } from "./address.js";
import { textOf } from "./colour/mixture.js";
import { button, el, icon, section } from "./dom.js";
import { dateOf, folderOf, measuresOf, nameOf, pathOf } from "./words.js";

export function factsOf(photo) {
  const { id, uri, date, palette, keywords, companion_uris: others } = photo;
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
      el("p", {}, measuresOf(photo)),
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
      el("a.button", { href: link("copies", { of: id }) }, icon("copy"), "Find copies"),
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
