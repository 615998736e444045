// The selected photos. There is one selection, which all views and tabs share.

import { MOST_RESULTS } from "../api.js";
import { counted } from "../format.js";
import { idsOf, lookUp } from "../photos.js";
import { Resource } from "../resource.js";
import { toast } from "../toast.js";

// Only ids are stored, which tell nothing to another user who later takes the port.
const STORAGE_KEY = "selection";

/** The selection keeps ids in the order of picking, and follows what becomes of their photos. */
class Selection {
  #ids = new Set(storedIds());
  #known = new Map();
  #lastToggled = null;
  #events = new EventTarget();
  #current = new Resource(new AbortController().signal, {
    load: ({ ids }) => lookUp(ids),
    onChange: () => {
      for (const photo of this.#current.value ?? []) this.#known.set(photo.id, photo);
      this.#announce();
    },
  });

  constructor() {
    addEventListener("storage", () => this.#change(storedIds(), { store: false }));
  }

  /** These are the selected photos that are in the library. */
  get photos() {
    return this.#entries().filter(({ isGone }) => !isGone);
  }

  /** These were selected and have been deleted. They stay until the user has been told. */
  get gone() {
    return this.#entries().filter(({ isGone }) => isGone);
  }

  /** Starts following the photos that an earlier page selected. */
  start() {
    this.#change([...this.#ids], { store: false });
  }

  /** Resolves once every selected id has been looked up. */
  ready() {
    return this.#current.inTurn(() => {});
  }

  onChange(listener, signal) {
    this.#events.addEventListener("change", listener, { signal });
  }

  has({ id }) {
    return this.#ids.has(id);
  }

  /** With `among`, selects all of those photos from the last one toggled to this one. */
  toggle(photo, among) {
    const ends = [this.#lastToggled, photo.id].map((id) => idsOf(among || []).indexOf(id));
    this.#lastToggled = photo.id;
    if (Math.min(...ends) >= 0) this.add(among.slice(Math.min(...ends), Math.max(...ends) + 1));
    else if (this.has(photo)) this.remove([photo]);
    else this.add([photo]);
  }

  add(photos) {
    for (const photo of photos) this.#known.set(photo.id, photo);
    const ids = [...new Set([...this.#ids, ...idsOf(photos)])];
    if (ids.length > MOST_RESULTS) {
      toast(`A selection holds up to ${counted(MOST_RESULTS, "photo")}, so the rest were left out`);
    }
    this.#change(ids.slice(0, MOST_RESULTS));
  }

  remove(photos) {
    const removed = new Set(idsOf(photos));
    this.#change([...this.#ids].filter((id) => !removed.has(id)));
  }

  /** A selection may be an hour's work, so this can be undone. */
  clear() {
    const { photos } = this;
    this.#change([]);
    if (photos.length) toast("Cleared the selection", { undo: () => this.add(photos) });
  }

  #entries() {
    return [...this.#ids].map((id) => this.#known.get(id)).filter(Boolean);
  }

  #change(ids, { store = true } = {}) {
    this.#ids = new Set(ids);
    for (const id of this.#known.keys()) if (!this.#ids.has(id)) this.#known.delete(id);
    if (store) storeIds(ids);
    this.#current.set(ids.length ? { ids } : null);
    this.#announce();
  }

  #announce() {
    this.#events.dispatchEvent(new Event("change"));
  }
}

// A browser may forbid storage. The selection then lasts as long as the page.
function storedIds() {
  try {
    return localStorage.getItem(STORAGE_KEY).split(",").filter(Boolean);
  } catch {
    return [];
  }
}

function storeIds(ids) {
  try {
    localStorage.setItem(STORAGE_KEY, ids.join());
  } catch {}
}

export const selection = new Selection();
