// Adding and removing the user's keywords, for the selection or for the photo in the large view.

import { link } from "../address.js";
import { ask, isOutage } from "../api.js";
import { el, fill, fillIfChanged, iconButton } from "../dom.js";
import { warning } from "../errors.js";
import { counted, sentence } from "../format.js";
import { currentList } from "../list/list.js";
import { idsOf } from "../photos.js";
import { Resource } from "../resource.js";
import { reporting, toast } from "../toast.js";

// The library's commonest keywords are offered as one is typed.
const MOST_OFFERED = 1000;

let editors = 0;

/** Returns the address of a keyword's board: the photos that have it. */
export const boardOf = (keyword) => link("search", { q: keyword });

/** The editor lists the keywords of some photos, and adds one to them all or takes one off. */
export class KeywordEditor {
  #ids = [];
  #keywords;
  #chips = el("ul.keywords");
  #offered = el("datalist", { id: `keywords-${++editors}` });
  input = el("input", {
    "aria-label": "Add a keyword",
    placeholder: "Add a keyword",
    list: this.#offered.id,
    autocomplete: "off",
    onfocus: () => this.#offerKeywords(),
  });
  element = el(
    ".keyword-editor",
    {},
    this.#chips,
    el(
      "form",
      { onsubmit: (event) => (event.preventDefault(), this.#add()) },
      this.input,
      iconButton("Add the keyword", null, "plus", { type: "submit" }),
      this.#offered,
    ),
  );

  constructor(signal) {
    this.#keywords = new Resource(signal, {
      load: (request) => ask(request),
      onChange: () => this.#draw(),
    });
  }

  show(photos) {
    this.#ids = idsOf(photos);
    this.#keywords.set(photos.length ? { type: "list_keywords", photos: this.#ids } : null);
  }

  #draw() {
    const { request, value, error } = this.#keywords;
    const facts = [request?.photos, value, error?.message, boardOf("")];
    fillIfChanged(this.#chips, facts, () => [
      value?.keywords.map((each) => this.#chip(each, request.photos)),
      error && el("li", {}, warning(error.message)),
    ]);
  }

  #chip({ keyword, photos: count }, ids) {
    const share =
      count < ids.length && `${count.toLocaleString()} of ${ids.length.toLocaleString()}`;
    return el(
      "li.keyword",
      {},
      el("a", { href: boardOf(keyword), title: "Show the photos that have it" }, keyword),
      share && el("small", {}, share),
      iconButton(`Remove ${keyword}`, () => this.#remove(keyword, ids, count), "close"),
    );
  }

  async #offerKeywords() {
    const { keywords } = await ask({ type: "list_keywords" }).catch(() => ({ keywords: [] }));
    const commonest = keywords.sort((a, b) => b.photos - a.photos).slice(0, MOST_OFFERED);
    fill(
      this.#offered,
      commonest.map(({ keyword }) => el("option", { value: keyword })),
    );
  }

  #add = reporting(async () => {
    const [keyword, ids] = [this.input.value.trim(), this.#ids];
    if (!keyword || !ids.length) return;
    const failures = await this.#change("tag", keyword, ids);
    if (this.input.value.trim() === keyword) this.input.value = "";
    toast(report(`Added “${keyword}” to`, ids.length, failures));
  });

  #remove = reporting(async (keyword, ids, count) => {
    const failures = await this.#change("untag", keyword, ids);
    toast(report(`Removed “${keyword}” from`, count, failures));
  });

  /** Returns the errors of the photos that refused, and throws if all did. */
  async #change(type, keyword, ids) {
    const failures = await sendToEach(type, keyword, ids);
    if (failures.length === ids.length) throw failures[0];
    await Promise.all([this.#keywords.refresh(), currentList?.refresh()]);
    return failures;
  }
}

/** One photo that refuses fails the whole request, so the others are then sent on their own. */
async function sendToEach(type, keyword, ids) {
  try {
    await ask({ type, keywords: Object.fromEntries(ids.map((id) => [id, [keyword]])) });
    return [];
  } catch (error) {
    if (isOutage(error)) throw error;
    if (ids.length === 1) return [error];
    const failures = [];
    for (const id of ids) failures.push(...(await sendToEach(type, keyword, [id])));
    return failures;
  }
}

function report(action, count, failures) {
  const done = `${action} ${counted(count - failures.length, "photo")}.`;
  if (!failures.length) return done;
  const refused = `${counted(failures.length, "photo")} could not be changed.`;
  return `${done} ${refused} ${sentence(failures[0].message)}`;
}
