// What the large view says of a photo, and offers to do with it.

import * as actions from "../actions.js";
import { link } from "../address.js";
import { textOf } from "../colour/mixture.js";
import { button, el, fillIfChanged, icon, section } from "../dom.js";
import { counted, dateOf, folderOf, measuresOf, nameOf, pathOf } from "../format.js";
import { KeywordEditor } from "../selection/keywords.js";
import { selection } from "../selection/selection.js";

const DATE_SOURCES = {
  sidecar: "from its sidecar",
  metadata: "from its metadata",
  name: "from its name",
  disk: "when the file last changed",
};

/** This is the panel beside the large picture. */
export class Facts {
  #photo = null;
  #editor;
  #keywords;
  #above = el(".part");
  #below = el(".part");

  constructor(signal) {
    this.#editor = new KeywordEditor(signal);
    this.#keywords = section("Keywords", this.#editor.element);
    this.element = el("aside.facts", {}, this.#above, this.#keywords, this.#below);
    selection.onChange(() => this.show(this.#photo), signal);
  }

  show(photo) {
    this.#photo = photo;
    const facts = [photo, photo && selection.has(photo), actions.takesFeedback(), link("map")];
    fillIfChanged(this.#above, facts, () => photo && [summary(photo), this.#searches(photo)]);
    fillIfChanged(this.#below, facts, () => photo?.uri && fileActions(photo));
    // A picture from outside the library has no file to keep keywords for.
    this.#keywords.hidden = !photo?.uri;
    this.#editor.show(photo?.uri ? [photo] : []);
  }

  toggleSelected() {
    if (this.#photo?.uri) selection.toggle(this.#photo);
  }

  #searches(photo) {
    const { id, uri, palette } = photo;
    const isSelected = selection.has(photo);
    const select = () => this.toggleSelected();
    return [
      el(
        ".actions",
        {},
        button("Find similar", () => actions.findSimilar([photo]), "search", { "data-main": true }),
        uri &&
          button("Select", select, "tick", { role: "checkbox", "aria-checked": `${isSelected}` }),
        actions.takesFeedback() && [
          button("More like this", () => actions.giveFeedback("like", [photo]), "plus"),
          button("Less like this", () => actions.giveFeedback("unlike", [photo]), "minus"),
        ],
        el("a.button", { href: link("copies", { of: id }) }, icon("copy"), "Find copies"),
        el("a.button", { href: link("map", { at: id }) }, icon("map"), "Show on the map"),
      ),
      section("Colours", paletteLink(palette)),
    ];
  }
}

function summary(photo) {
  const { uri, date, date_source, camera, rating } = photo;
  const folder = uri && folderOf(uri);
  return el(
    "section",
    {},
    el("h1", {}, nameOf(uri)),
    description(photo),
    date && el("p", {}, dateOf(date), " ", el("small", {}, DATE_SOURCES[date_source])),
    el("p", {}, measuresOf(photo)),
    camera && el("p", {}, camera),
    rating && stars(rating),
    uri && el("a.path", { href: link("map", { in: folder }) }, pathOf(folder)),
    photo.offline && el("p.note", {}, "Offline: this is the preview kept of it."),
    photo.provisional && el("p.note", {}, "Provisional: so far indexed by its thumbnail."),
  );
}

function description({ title, caption, people = [] }) {
  const person = (name, at) => [
    at > 0 && ", ",
    el("a", { href: link("search", { q: `"${name.replace(/["“”„«»]/g, "")}"` }) }, name),
  ];
  const lines = [title && el("b", {}, title), caption, people.length && people.map(person)];
  return lines.map((line) => line && el("p.written", {}, line));
}

const stars = (rating) =>
  rating < 0
    ? el("p", {}, "Rejected")
    : el("p", { role: "img", "aria-label": counted(rating, "star") }, "★".repeat(rating));

function fileActions(photo) {
  const needsFile = { disabled: photo.offline };
  const others = photo.companion_uris.map((other) => el("p.path", {}, pathOf(other)));
  return [
    el(
      ".actions",
      {},
      button("Open", () => actions.openPhoto(photo), "open", needsFile),
      button("Show in folder", () => actions.revealPhoto(photo), "folder", needsFile),
      button("Copy picture", () => actions.copyPicture(photo), "picture", needsFile),
      button("Copy path", () => actions.copyPaths([photo]), "copy"),
      button("Download", () => actions.download([photo]), "download", needsFile),
    ),
    others.length && section("Also as", others),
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
