// The matches of one request at a time, fetched a page at a time as the grid is scrolled.

import { parameters, remember, remembered } from "../address.js";
import { ask } from "../api.js";
import { button, el, fill } from "../dom.js";
import { whenStale } from "../pulse.js";
import { updateViewer, walkThrough } from "../viewer.js";
import { counted, sentence } from "../words.js";
import { Grid, keyOf } from "./grid.js";
import { Selection } from "./selection.js";

const PAGE = 100;
// The protocol's limit.
const DEEPEST = 10_000;
const REMEMBER_MS = 150;

export class Results {
  #request = null;
  // The request that the grid answers, how deep its ranking has been read, and whether to the end.
  #shown = { request: null, depth: 0, ended: true };
  #busy = false;
  #failed = false;
  #message = el(".message");
  #announcer = el(".unseen", { role: "status" });
  #notice = el("p.notice", { hidden: true });
  #fresher = button("Show newer results", () => this.#reload(), null, { hidden: true });

  constructor(signal, onPhotos = () => {}) {
    Object.assign(this, { signal, onPhotos });
    this.selection = new Selection(
      () => this.grid.photos,
      () => this.grid.draw(),
    );
    this.grid = new Grid(this.selection, () => this.#work(), signal);
    this.element = el(
      ".results",
      { onkeydown: ({ key }) => key === "Escape" && this.selection.clear() },
      this.#notice,
      this.grid.element,
      this.#message,
      this.#announcer,
      el(".fresher", {}, this.#fresher),
      this.selection.element,
    );
    this.grid.element.addEventListener("scroll", () => this.#rememberPlace());
    this.markStale = whenStale(() => this.#recheck(), signal);
    walkThrough(this, signal);
  }

  /** Show the matches of a request; or, with none, the given elements. */
  show(request, ...instead) {
    if (request && JSON.stringify(request) === JSON.stringify(this.#request)) return;
    this.#request = request;
    this.selection.clear();
    if (request) this.#work();
    else this.#present({ request, depth: 0, ended: true }, [], instead);
  }

  beside(id, step) {
    const at = this.grid.indexOf(id);
    if (at >= 0 && at + PAGE / 4 > this.grid.photos.length) this.#work();
    return at < 0 ? undefined : this.grid.photos[at + step];
  }

  focusOn(id) {
    this.grid.focus(this.grid.indexOf(id));
  }

  #reload() {
    this.#request &&= { ...this.#request };
    remember({ place: null });
    this.#work();
  }

  /** One request at a time, and then the latest: so results keep up with a drag. */
  async #work() {
    const isNew = this.#request !== this.#shown.request;
    if (this.#busy || this.signal.aborted || (!isNew && (this.#shown.ended || this.#failed)))
      return;
    const request = this.#request;
    const place = (isNew && remembered().place) || { depth: PAGE, top: 0 };
    const offset = isNew ? 0 : this.#shown.depth;
    const limit = Math.min(place.depth, DEEPEST - offset);
    this.#busy = true;
    this.element.ariaBusy = isNew;
    const reply = await ask({ ...request, offset, limit }).catch((error) => ({ error }));
    this.#busy = this.element.ariaBusy = false;
    if (!this.#request || this.signal.aborted) return;

    const { error, matches = [], notice, complete } = reply;
    const depth = offset + (error ? 0 : limit);
    const shown = { request, depth, ended: !error && (matches.length < limit || depth >= DEEPEST) };
    this.#failed = Boolean(error);
    if (complete === false || error?.code === "unreachable") this.markStale();
    if (isNew) {
      const none = complete ? "No matches." : "Nothing yet: photos are still being indexed.";
      const line = el("p", {}, error ? sentence(error.message) : none);
      this.#present(shown, matches, matches.length ? [] : [line], place.top, notice);
    } else {
      // The ranking may have shifted since the last page.
      const known = new Set(this.grid.photos.map(({ id }) => id));
      this.#shown = shown;
      this.grid.show([...this.grid.photos, ...matches.filter(({ id }) => !known.has(id))]);
    }
    if (request !== this.#request) this.#work();
    updateViewer(parameters().get("photo"));
  }

  #present(shown, photos, message, top = 0, notice = null) {
    this.#shown = shown;
    this.#fresher.hidden = true;
    this.#notice.hidden = !notice;
    this.#notice.textContent = notice && sentence(notice);
    fill(this.#message, message);
    const found = `${counted(photos.length, "photo")}${shown.ended ? "" : " and more"}`;
    this.#announcer.textContent = photos.length ? found : this.#message.textContent;
    this.grid.show(photos, top);
    this.onPhotos(photos);
  }

  /** What is on the screen never moves unasked: newer results wait behind a button. */
  async #recheck() {
    const [request, photos] = [this.#request, this.grid.photos];
    this.#failed = false;
    this.grid.retryPreviews();
    if (this.#busy) return this.markStale();
    if (!request || !this.#fresher.hidden) return;
    if (!photos.length) return this.#reload();
    const reply = await ask({ ...request, limit: PAGE }).catch(() => null);
    if (reply?.complete === false) this.markStale();
    const keys = (list) => list.slice(0, PAGE).map(keyOf).join();
    if (reply && request === this.#request)
      this.#fresher.hidden = keys(reply.matches) === keys(photos);
  }

  #rememberPlace() {
    const request = this.#request;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.signal.aborted || request !== this.#request) return;
      remember({ place: { depth: this.#shown.depth || PAGE, top: this.grid.element.scrollTop } });
    }, REMEMBER_MS);
  }
}
