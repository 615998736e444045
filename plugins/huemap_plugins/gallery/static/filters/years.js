// A histogram of the library's years. Dragging over it sets the filter for dates.

import { amended, go } from "../address.js";
import { clamp, el, fillIfChanged } from "../dom.js";
import { counted } from "../format.js";

// More empty years in a row than this are drawn as one, so that an old scan squeezes nothing.
const MOST_EMPTY_YEARS = 2;
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** The histogram has a bar for each year, and marks those that the dates admit. */
export class YearHistogram {
  // Each bar's year, or null for a gap.
  #years = [];
  #isChosen = () => false;
  #anchor = 0;
  #hasDragged = false;
  #bars = el(".bars", {
    role: "group",
    tabindex: 0,
    "aria-label": "Years. The arrow keys choose one, and with Shift several",
    onpointerdown: (event) => this.#press(event),
    onpointermove: (event) => this.#drag(event),
    onclick: (event) => this.#hasDragged || this.#toggle(this.#barAt(event)),
    onkeydown: (event) => this.#step(event),
  });
  #ends = el(".ends");
  element = el(".years", { hidden: true }, this.#bars, this.#ends);

  /** `counts` has the photos of each year, and `isChosen(year)` is false if no date is set. */
  show(counts, isChosen) {
    const years = withGaps(Object.keys(counts).map(Number));
    [this.#years, this.#isChosen] = [years, isChosen];
    const most = Math.max(...Object.values(counts));
    fillIfChanged(this.#bars, counts, () => years.map((year) => bar(year, counts[year], most)));
    const ends = [...new Set([years[0], years.at(-1)])];
    fillIfChanged(this.#ends, ends, () => ends.map((year) => el("span", {}, `${year}`)));
    const chosen = this.#chosenBars();
    [...this.#bars.children].forEach((each, at) =>
      each.classList.toggle("chosen", chosen[0] <= at && at <= chosen.at(-1)),
    );
    this.element.hidden = !years.length;
  }

  #chosenBars() {
    return this.#years.flatMap((year, at) => (year && this.#isChosen(year) ? [at] : []));
  }

  #barAt({ clientX }) {
    const { left, width } = this.#bars.getBoundingClientRect();
    const count = this.#years.length;
    return clamp(Math.floor((count * (clientX - left)) / width), 0, count - 1);
  }

  #press(event) {
    if (event.button) return;
    [this.#anchor, this.#hasDragged] = [this.#barAt(event), false];
    this.#bars.setPointerCapture(event.pointerId);
  }

  /** A whole drag is one step of the history. */
  #drag(event) {
    if (!this.#bars.hasPointerCapture(event.pointerId)) return;
    const at = this.#barAt(event);
    if (!this.#hasDragged && at === this.#anchor) return;
    this.#choose(this.#anchor, at, { replace: this.#hasDragged });
    this.#hasDragged = true;
  }

  #toggle(at) {
    if (this.#chosenBars().join() === `${at}`) go(amended({ after: null, before: null }));
    else this.#choose(at, at);
  }

  #step(event) {
    const step = KEY_STEPS[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const [chosen, last] = [this.#chosenBars(), this.#years.length - 1];
    const [near, far] = step > 0 ? [chosen.at(-1), chosen[0]] : [chosen[0], chosen.at(-1)];
    let at = chosen.length ? clamp(near + step, 0, last) : step > 0 ? 0 : last;
    if (!this.#years[at]) at += step;
    this.#choose(event.shiftKey && chosen.length ? far : at, at);
  }

  #choose(one, other, options) {
    const years = this.#years.slice(Math.min(one, other), Math.max(one, other) + 1).filter(Boolean);
    if (years.length) go(amended({ after: years[0], before: years.at(-1) + 1 }), options);
  }
}

/** Returns the rising years with those between them, or with a null where they are far apart. */
function withGaps(years) {
  return years.flatMap((year, at) => {
    const length = at && year - years[at - 1] - 1;
    const between = Array.from({ length }, (_, step) => year - length + step);
    return [...(length > MOST_EMPTY_YEARS ? [null] : between), year];
  });
}

/** Heights go by the square root, so that a year of few photos can be seen beside a full one. */
function bar(year, count = 0, most) {
  if (!year) return el("span.gap");
  const title = `${year}: ${counted(count, "photo")}`;
  const height = `${100 * Math.sqrt(count / most)}%`;
  return el("span", { title }, count && el("span", { style: { height } }));
}
