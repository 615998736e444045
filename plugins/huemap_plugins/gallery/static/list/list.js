// The list of photos on the page. It alone owns the photos, their count and the scroll place.

import { remember, remembered } from "../address.js";
import { MOST_RESULTS, ask } from "../api.js";
import { checkScope } from "../filters/filters.js";
import { idsOf, lookUp } from "../photos.js";
import { Resource } from "../resource.js";

const PAGE = 100;
// A search for one photo reads this many times deeper at each step.
const DEEPENING = 4;

const events = new EventTarget();

/** The list that the view shows, if it has one. The large view steps through it. */
export let currentList = null;

export const onListChange = (listener) => events.addEventListener("change", listener);

export const askForMatches = (request, page) => ask({ ...request, ...page });

/**
 * A list holds the photos that answer a request, and reads them a page at a time.
 *
 * `fetchPage(request, {offset, limit})` returns `{matches, total, complete, notice}`. It adds
 * `isWhole` if it gives everything at once. Its other fields are kept in `value`.
 */
export class PhotoList extends Resource {
  #fetchPage;
  #deepening = null;

  /**
   * `onChange(place)` gets the place to scroll to: null for the top, undefined to stay. Unless
   * `isInUse()`, new photos are taken in without asking.
   */
  constructor(signal, { fetchPage, onChange, onFocus, isInUse }) {
    super(signal, {
      load: (request, shown) => this.#load(request, shown),
      holdBack: (shown, fresh) => (isInUse() ? holdBack(shown, fresh) : null),
      onChange: (isNew) => {
        onChange(isNew ? this.#savedPlace(this.request) : undefined);
        events.dispatchEvent(new Event("change"));
      },
    });
    this.#fetchPage = fetchPage;
    /** Scrolls to the photo with this id, and gives it the focus. */
    this.focus = onFocus;
    currentList = this;
    signal.addEventListener("abort", () => currentList === this && (currentList = null));
  }

  get photos() {
    return this.value?.photos ?? [];
  }

  get total() {
    return this.value?.total ?? 0;
  }

  get isWhole() {
    return this.value?.isWhole ?? true;
  }

  indexOf(id) {
    return this.photos.findIndex((photo) => photo.id === id);
  }

  /** A place is kept with its request, so that no other list can open at it. */
  savePlace(place) {
    if (this.isLoading || !this.value || this.signal.aborted) return;
    remember({ place: { ...place, depth: this.value.depth, key: JSON.stringify(this.request) } });
  }

  /** Reads the next page, unless that is being done. A failure is left to the banner. */
  loadMore() {
    this.#deepening ??= this.loadTo((this.value?.depth ?? 0) + PAGE)
      .catch(() => {})
      .finally(() => (this.#deepening = null));
  }

  /** Returns every photo, or none if another list has been asked for meanwhile. */
  async loadAll() {
    const request = this.wanted;
    if (this.hasNewer) await this.refresh();
    await this.loadTo(MOST_RESULTS);
    return request === this.wanted ? this.photos : [];
  }

  /** Reads on until a photo passes the test, and returns it, if there is one. */
  async find(test) {
    const request = this.wanted;
    for (let depth = PAGE; request === this.wanted && !this.signal.aborted; depth *= DEEPENING) {
      await this.loadTo(depth);
      const found = this.photos.find(test);
      if (found || this.isWhole) return request === this.wanted ? found : undefined;
    }
  }

  loadTo(wantedDepth) {
    const request = this.wanted;
    return this.inTurn(async () => {
      const shown = this.value;
      if (request !== this.request || this.isWhole || shown.depth >= wantedDepth) return;
      const { photos, depth, isWhole } = await this.#read(request, shown.depth, wantedDepth);
      if (request !== this.wanted || this.signal.aborted) return;
      // The ranking may have shifted since the last page.
      const known = new Set(idsOf(shown.photos));
      const more = photos.filter(({ id }) => !known.has(id));
      this.value = { ...shown, depth, isWhole, photos: [...shown.photos, ...more] };
      // The grid may ask for yet another page as it draws this one.
      this.#deepening = null;
      this.onChange(false);
    });
  }

  #savedPlace(request) {
    const { place } = remembered();
    return place?.key === JSON.stringify(request) ? place : null;
  }

  #load(request, shown) {
    checkScope(request.scope);
    return this.#read(request, 0, shown?.depth ?? this.#savedPlace(request)?.depth ?? PAGE);
  }

  async #read(request, offset, wantedDepth) {
    const depth = Math.min(wantedDepth, MOST_RESULTS);
    const { matches, ...reply } = await this.#fetchPage(request, { offset, limit: depth - offset });
    const isWhole = depth >= Math.min(reply.total, MOST_RESULTS);
    return { isWhole, ...reply, photos: matches, depth };
  }
}

/** Renames, edits and deletions show at once. New photos and a new order wait to be asked for. */
async function holdBack(shown, fresh) {
  const begins = (photos) => photos.every(({ id }, at) => id === fresh.photos[at]?.id);
  if (begins(shown.photos)) return null;
  const now = await lookUp(idsOf(shown.photos).slice(0, MOST_RESULTS));
  // A picture from outside the library has no file to follow.
  const followed = shown.photos.map((old, at) => (old.uri ? { ...old, ...now[at] } : old));
  const photos = followed.filter(({ isGone }) => !isGone);
  // A group that has lost a photo may have another best one, which only the daemon can tell.
  if (shown.groups && photos.length < followed.length) return null;
  if (begins(photos)) return null;
  return { ...shown, photos, total: shown.total - (shown.photos.length - photos.length) };
}
