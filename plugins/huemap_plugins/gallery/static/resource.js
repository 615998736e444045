// The one owner of a request's answer: of its value, its error, and keeping both up to date.

import { onAskedAnew } from "./address.js";
import { isOutage } from "./api.js";
import { button, el } from "./dom.js";
import { latest, onLibraryChange } from "./status.js";

// After a refresh, the next one waits for this many times as long as it took.
const REST_FACTOR = 4;

/**
 * A resource holds the answer to one request at a time, and asks again when the library changes.
 *
 * - `load(request, shown)` returns the value. `shown` is the old value if this is a refresh.
 * - `onChange(isNew)` draws it. `isNew` is false for a refresh of the same request.
 * - `holdBack(shown, fresh)` is asked while photos are arriving. It returns what to show instead of
 *   a fresh value that would move things on the screen, which then waits behind a button.
 */
export class Resource {
  // The request that is wanted, and the one that `value` or `error` answers.
  wanted = null;
  request = null;
  value = null;
  error = null;
  hasNewer = false;
  #queue = Promise.resolve();
  #isAskedAnew = false;
  #refreshTimer = null;
  #restUntil = 0;
  // The library's size when the value was taken, or -1 if it was still being indexed.
  #librarySize = -1;

  constructor(signal, { load, onChange, holdBack = () => null, restMs = 0 }) {
    Object.assign(this, { signal, load, onChange, holdBack, restMs });
    onLibraryChange(() => this.#scheduleRefresh(), signal);
    onAskedAnew(() => (this.#isAskedAnew = true), signal);
  }

  get isLoading() {
    return this.wanted !== this.request;
  }

  /** Shows the answer to this request; null clears it. A view calls this with every address. */
  set(request) {
    const isSame = JSON.stringify(request) === JSON.stringify(this.wanted);
    const isWanted = !isSame || this.#isAskedAnew;
    this.#isAskedAnew = false;
    if (!isWanted) return;
    this.wanted = request && { ...request };
    if (request) this.inTurn(() => this.#loadWanted());
    else this.#publish(null, {}, true);
  }

  /** Takes a fresh answer now, whatever it moves, as the user's own change calls for. */
  refresh() {
    return this.inTurn(() => this.#refresh(false));
  }

  /** Runs the job after those before it, so that no answer overtakes another. */
  inTurn(job) {
    const done = this.#queue.then(() => this.signal.aborted || job());
    this.#queue = done.catch(() => {});
    return done;
  }

  /** An answer is shown even if another request is wanted by then, so it keeps up with a drag. */
  async #loadWanted() {
    const request = this.wanted;
    if (request === this.request) return;
    const answer = await this.#fetch(request, null);
    if (!this.wanted || this.signal.aborted) return;
    this.#noteLibrarySize();
    this.#publish(request, answer, true);
  }

  #scheduleRefresh() {
    const refresh = async () => {
      const started = performance.now();
      this.#refreshTimer = null;
      await this.#refresh(true);
      const took = performance.now() - started;
      this.#restUntil = performance.now() + Math.max(REST_FACTOR * took, this.restMs);
    };
    const wait = latest.status.complete ? 0 : this.#restUntil - performance.now();
    this.#refreshTimer ??= setTimeout(() => this.inTurn(refresh), wait);
  }

  async #refresh(mayHoldBack) {
    const { request, value: shown } = this;
    if (!request || this.isLoading) return;
    const fresh = await this.#fetch(request, shown);
    const isGrowing = !latest?.status.complete || latest.status.photos > this.#librarySize;
    const mustAsk = mayHoldBack && isGrowing && shown && fresh.value;
    const held = mustAsk ? await this.#attempt(() => this.holdBack(shown, fresh.value)) : {};
    if (request !== this.wanted || this.signal.aborted) return;
    // An outage leaves what is on the screen, and the banner explains it.
    if (held.error || (shown && isOutage(fresh.error))) return;
    if (held.value) return this.#publish(request, { ...held, hasNewer: true }, false);
    if (!mayHoldBack || latest?.status.complete) this.#noteLibrarySize();
    this.#publish(request, fresh, false);
  }

  #fetch(request, shown) {
    return this.#attempt(() => this.load(request, shown));
  }

  async #attempt(job) {
    try {
      return { value: await job() };
    } catch (error) {
      return { error };
    }
  }

  #noteLibrarySize() {
    this.#librarySize = latest?.status.complete ? latest.status.photos : -1;
  }

  #publish(request, { value = null, error = null, hasNewer = false }, isNew) {
    Object.assign(this, { request, value, error, hasNewer });
    this.onChange(isNew);
  }
}

/** Returns the button that offers an answer which is held back. It starts hidden. */
export const newerButton = (label, onclick) =>
  el(".newer", { hidden: true }, button(label, onclick));
