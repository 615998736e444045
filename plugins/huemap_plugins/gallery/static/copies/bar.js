// The bar under the review: ticking many files at once, and moving the ticked ones to the trash.

import { ask } from "../api.js";
import { button, el } from "../dom.js";
import { counted, sizeOf } from "../format.js";
import { reporting, toast } from "../toast.js";
import { allTicks, bytesOf, onTicks, tick, tickOf, untick } from "./ticks.js";
import { askToTrash } from "./trash.js";

/** The bar acts on the request that it was last shown. */
export class TickBar {
  #request = null;
  #signal;
  #isProving = false;
  #count = el("span.ticked-count", { role: "status" });
  #extras = button("Tick the proved extras", () => this.tickExtras());
  #all = button("", () => this.#tickAll());
  #clear = button("Untick all", () => untick(allTicks()));
  #trash = button("Move to the trash…", askToTrash, null, { "data-main": true });
  element = el(".tick-bar", {}, this.#extras, this.#all, this.#count, this.#clear, this.#trash);

  constructor(signal) {
    this.#signal = signal;
    onTicks(() => this.#showCount(), signal);
    this.#showCount();
  }

  show(request, kinds) {
    this.#request = request;
    const listed = kinds[request.kind]?.files;
    this.#extras.hidden = !kinds.identical || (request.kind ?? "identical") !== "identical";
    // Copies that nothing has proved are ticked all at once only by kind, and in one folder.
    this.#all.hidden = !listed || !request.scope.within;
    this.#all.textContent = `Tick all ${listed?.toLocaleString()} in this list`;
  }

  /** Proving reads whole files, so the ticks come a few seconds' worth at a time. */
  tickExtras = reporting(async ({ scope, keep_in } = this.#request) => {
    if (this.#isProving) return;
    const isInside = `${scope.within}/`.startsWith(`${keep_in}/`);
    const request = { type: "extras", scope, keep_in: isInside ? null : keep_in };
    let files = 0;
    this.#setProving(true);
    try {
      do {
        const { matches, resume } = await ask(request, this.#signal);
        tick(photosOf(matches));
        files += matches.length;
        request.resume = resume;
      } while (request.resume);
    } catch (error) {
      if (!this.#signal.aborted) throw error;
      return;
    } finally {
      this.#setProving(false);
    }
    toast(files ? `Ticked ${counted(files, "proved extra")}` : "No file here is a proved extra");
  });

  #tickAll = reporting(async () => {
    const { scope, keep_in, kind } = this.#request;
    const { spares, left_out } = await ask({ type: "spares", scope, keep_in, kind });
    tick(spares.filter((each) => !tickOf(each)).map((each) => ({ ...each, spare: each.kind })));
    const rest = `${left_out.toLocaleString()} left out, as offline or as having more than the best`;
    toast(`Ticked ${counted(spares.length, "copy", "copies")}${left_out ? `; ${rest}` : ""}`);
  });

  #setProving(isProving) {
    this.#isProving = isProving;
    this.#extras.textContent = isProving ? "Proving extras…" : "Tick the proved extras";
    this.#showCount();
  }

  #showCount() {
    const ticks = allTicks();
    const bytes = ticks.reduce((sum, each) => sum + bytesOf(each), 0);
    const summary = `${counted(ticks.length, "photo")} ticked · ${sizeOf(bytes)}`;
    this.#count.textContent = ticks.length ? summary : "Nothing is ticked";
    this.#extras.disabled = this.#isProving;
    this.#clear.disabled = this.#trash.disabled = !ticks.length || this.#isProving;
  }
}

/** An extra that is a sidecar or a film has the id of its photo, and goes with that. */
function photosOf(extras) {
  const photos = new Map();
  for (const { id, stamp, size } of extras) {
    photos.set(id, { id, stamp, size: size + (photos.get(id)?.size ?? 0), proved: true });
  }
  return photos.values();
}
