// The list on the screen: its count, its notices and errors, and one presentation of its photos.

import { amended, go, parameters } from "../address.js";
import { MOST_RESULTS, isOutage } from "../api.js";
import { button, choice, el, fillIfChanged } from "../dom.js";
import { paragraph, warning } from "../errors.js";
import { isFiltered } from "../filters/filters.js";
import { clearFiltersButton } from "../filters/panel.js";
import { counted } from "../format.js";
import { isCovered, isTyping } from "../input.js";
import { newerButton } from "../resource.js";
import { selection } from "../selection/selection.js";
import { reporting } from "../toast.js";
import { fetchWall } from "../wall/loading.js";
import { Wall } from "../wall/wall.js";
import { Grid } from "./grid.js";
import { PhotoList, askForMatches } from "./list.js";

/**
 * These are the ways to show a list; the address's `as` names one, and the first is the default.
 *
 * `new Presentation(list, signal)` has:
 * - `element`;
 * - `show(place)`, called when `list.photos` has changed, with a place as `PhotoList` describes it;
 * - `place`, a plain object, which it also gives to `list.savePlace` when the user moves;
 * - `focus(id)`, which brings a photo into view;
 * - optionally `controls` for the bar, `amend(request)`, `isUntouched` while it may rearrange, and
 *   `restMs`, the least time between two refreshes while photos pour in.
 */
const PRESENTATIONS = {
  grid: { label: "Grid", Presentation: Grid },
  wall: { label: "Wall", Presentation: Wall },
};

const countOf = ({ total }) =>
  total >= MOST_RESULTS ? `${MOST_RESULTS.toLocaleString()}+ photos` : counted(total, "photo");

/**
 * The panel draws the page's one list. A view gives it a request, and may give these options:
 *
 * - `fetchPage`, as for `PhotoList`;
 * - `heading(value)`, the text of the count;
 * - `nothing(list)`, the elements that say that nothing was found, or null for the usual ones;
 * - `invitation()`, the elements to show while there is no request;
 * - `controls`, more elements for the bar;
 * - `presentations`, if not the usual ones, the name of the `usualPresentation`, and `canSelectAll`;
 * - `onChange()`, called after each drawing.
 */
export class ListPanel {
  #options;
  #shown = null;
  #count = el("h2.count", { "aria-live": "polite" });
  #selectAllButton = button("Select all", () => this.#selectAll(), null, { hidden: true });
  #notice = el(".notice");
  #message = el(".message", { role: "status" });
  #newer = newerButton("Show newer results", () => this.#showNewer());
  #body = el(".list-body", {}, this.#message, this.#newer);
  #switch;

  constructor(signal, options = {}) {
    const usual = { presentations: PRESENTATIONS, heading: countOf, canSelectAll: true };
    this.#options = { ...usual, ...options };
    const { fetchPage = askForMatches, presentations, controls } = this.#options;
    this.list = new PhotoList(signal, {
      fetchPage: (request, page) =>
        request.wall ? fetchWall(request, fetchPage) : fetchPage(request, page),
      isInUse: () => !this.#shown.presentation.isUntouched,
      onChange: (place) => this.#draw(place),
      onFocus: (id) => this.#shown?.presentation.focus(id),
    });
    const labels = Object.entries(presentations).map(([name, { label }]) => [name, label]);
    this.#switch = choice("Show as", Object.fromEntries(labels), (as) => go(amended({ as })));
    const switcher = labels.length > 1 && this.#switch.element;
    const bar = el(".list-bar", {}, this.#count, this.#selectAllButton, switcher, controls);
    this.element = el(".results", {}, bar, this.#notice, this.#body);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => this.#shown?.controller.abort());
  }

  /** Shows the matches of the request; with null, the invitation. */
  show(request) {
    const isAnother = this.#choosePresentation();
    this.list.set(request && (this.#shown.presentation.amend?.(request) ?? request));
    this.element.ariaBusy = this.list.isLoading;
    if (!request || (isAnother && !this.list.isLoading)) this.#draw(null);
    else this.list.savePlace(this.#shown.presentation.place);
  }

  /** Returns whether it is another one than before. */
  #choosePresentation() {
    const { presentations, usualPresentation } = this.#options;
    const asked = parameters().get("as") ?? usualPresentation;
    const name = Object.hasOwn(presentations, asked) ? asked : Object.keys(presentations)[0];
    if (name === this.#shown?.name) return false;
    this.#shown?.controller.abort();
    this.#shown?.presentation.element.remove();
    this.#shown?.presentation.controls?.remove();
    const controller = new AbortController();
    const presentation = new presentations[name].Presentation(this.list, controller.signal);
    this.list.restMs = presentation.restMs ?? 0;
    this.#shown = { name, controller, presentation };
    this.#body.prepend(presentation.element);
    if (presentation.controls) this.#selectAllButton.after(presentation.controls);
    this.#switch.show(name);
    return true;
  }

  #draw(place) {
    const { request, value, error, photos, hasNewer, isLoading } = this.list;
    const { heading, invitation, canSelectAll, onChange } = this.#options;
    this.element.ariaBusy = isLoading;
    const count = value && (value.caption || heading(value));
    fillIfChanged(this.#count, count, () => count);
    fillIfChanged(this.#notice, value?.notice, () => warning(value?.notice));
    this.#selectAllButton.hidden = !canSelectAll || !photos.length;
    this.#newer.hidden = !hasNewer;
    const reason = [request, error?.message, value?.complete, photos.length > 0];
    fillIfChanged(this.#message, reason, () => (request ? this.#whyEmpty() : invitation?.()));
    this.#shown.presentation.show(place);
    this.list.savePlace(this.#shown.presentation.place);
    onChange?.();
  }

  #whyEmpty() {
    const { request, value, error, photos } = this.list;
    if (photos.length) return null;
    const mayBeFilters = isFiltered(request.scope) && !isOutage(error);
    const indexing = value?.complete === false && "nothing yet: photos are still being indexed";
    const none = mayBeFilters ? "no photo matches within these filters" : "no photo matches";
    const reason = error?.message ?? (indexing || none);
    return [
      this.#options.nothing?.(this.list) ?? paragraph(reason),
      mayBeFilters && error?.code !== "unknown-words" && clearFiltersButton(),
    ];
  }

  async #showNewer() {
    await this.list.refresh();
    if (!this.list.signal.aborted) this.#draw(null);
  }

  #selectAll = reporting(async () => selection.add(await this.list.loadAll()));

  #onKey(event) {
    const isSelectAll = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "a";
    if (!isSelectAll || isTyping(event) || isCovered()) return;
    if (!this.#options.canSelectAll || !this.list.wanted) return;
    event.preventDefault();
    this.#selectAll();
  }
}
