// The folder and date filters.

import { amended, go, parameters, scopeOf } from "./address.js";
import { button, el, fill } from "./dom.js";
import { onPulse, pulse } from "./pulse.js";
import { folderOf, nameOf, pathOf } from "./words.js";

const MOST_FOLDERS = 40;
const INDENT = "\u2003";

export class Filters {
  #folder = el("select", { onchange: ({ target }) => go(amended({ in: target.value })) });
  #dates = { after: dateInput("after"), before: dateInput("before") };
  #clear = button("Clear filters", () => go(amended({ in: null, after: null, before: null })));
  #summary = el("span");
  #offered = [];
  #listed = "";

  constructor(signal, { open }) {
    this.element = el(
      "details.filters",
      { open },
      el("summary", {}, "Filters", this.#summary),
      el(
        ".fields",
        {},
        el("label", {}, "Folder", this.#folder),
        el("label", {}, "From", this.#dates.after),
        el("label", {}, "Before", this.#dates.before),
        this.#clear,
      ),
    );
    onPulse(() => this.#listFolders(), signal);
  }

  update(given) {
    const { within, after, before } = scopeOf(given);
    const parts = [
      within && nameOf(within),
      after && `from ${after}`,
      before && `before ${before}`,
    ];
    this.#summary.textContent = parts.filter(Boolean).join(", ");
    this.#clear.hidden = !parts.some(Boolean);
    for (const [name, input] of Object.entries(this.#dates)) {
      // "2024" and "2024-06" stand for their first day.
      const day = given.has(name) ? `${given.get(name)}-01-01`.slice(0, 10) : "";
      if (input.value !== day) input.value = day;
    }
    this.#listFolders();
  }

  /** List these photos' folders too. */
  offer(photos) {
    this.#offered = [...new Set(photos.map(({ uri }) => folderOf(uri)))].slice(0, MOST_FOLDERS);
    this.#listFolders();
  }

  #listFolders() {
    const chosen =
      parameters()
        .get("in")
        ?.replace(/\b\/+$/, "") ?? "";
    const roots = pulse?.status.roots.map(({ uri }) => uri) ?? [];
    const depths = new Map();
    for (const folder of [...roots, chosen, ...this.#offered].filter(Boolean)) {
      const root = roots.find((uri) => folder.startsWith(`${uri}/`)) ?? folder;
      const steps = folder.slice(root.length).split("/");
      steps.forEach((_, depth) => depths.set(root + steps.slice(0, depth + 1).join("/"), depth));
    }
    const inTreeOrder = (uri) => uri.replaceAll("/", "\0");
    const uris = [...depths.keys()].sort((a, b) => (inTreeOrder(a) < inTreeOrder(b) ? -1 : 1));
    // Left alone if it is the same, since refilling closes the list under the pointer.
    if (this.#listed !== JSON.stringify([uris, chosen])) {
      this.#listed = JSON.stringify([uris, chosen]);
      const options = uris.map((uri) =>
        el(
          "option",
          { value: uri, title: pathOf(uri) },
          INDENT.repeat(depths.get(uri)) + nameOf(uri),
        ),
      );
      fill(this.#folder, el("option", { value: "" }, "All folders"), options).value = chosen;
    }
  }
}

function dateInput(name) {
  // While a year is being typed, it is too early to be valid.
  const onchange = ({ target }) => target.validity.valid && go(amended({ [name]: target.value }));
  return el("input", { type: "date", min: "1800-01-01", max: "9999-12-31", onchange });
}
