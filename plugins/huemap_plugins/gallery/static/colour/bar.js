// The shares of a mixture on one bar, with a handle after each colour.

import { el, fill, iconButton, style } from "../dom.js";
import { totalOf, withBoundary } from "./mixture.js";

const KEY_STEPS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 };

/** The bar shows a mixture, and lets the user drag its shares and remove its colours. */
export class ShareBar {
  #mixture = [];
  #bar = el(".share-bar");
  #legend = el("ul.shares");
  element = el("div", {}, this.#bar, this.#legend);

  /** `onChange` gets the new mixture, and whether it continues the last change, as in a drag. */
  constructor(onChange, nameOf) {
    Object.assign(this, { onChange, nameOf });
  }

  show(mixture) {
    const colours = (list) => list.map(({ colour }) => colour).join();
    // The handles must outlive a drag.
    if (colours(mixture) !== colours(this.#mixture)) this.#build(mixture);
    this.#mixture = mixture;
    mixture.forEach(({ percent }, at) => {
      const { part, handle, share } = this.parts[at];
      style(part, { width: `${percent}%` });
      style(handle, { left: `${totalOf(mixture.slice(0, at + 1))}%` });
      handle.ariaValueNow = percent;
      handle.ariaValueText = share.textContent = `${percent}%`;
    });
  }

  #build(mixture) {
    this.parts = mixture.map(({ colour }, at) => {
      const [name, share] = [this.nameOf(colour), el("span.share")];
      const remove = () => this.onChange(this.#mixture.toSpliced(at, 1), false);
      const dot = el("span.dot", { style: { background: colour } });
      return {
        share,
        part: el("span", { style: { background: colour } }),
        handle: this.#handle(name, at),
        row: el("li", {}, dot, name, share, iconButton(`Remove ${name}`, remove, "close")),
      };
    });
    const all = (kind) => this.parts.map((each) => each[kind]);
    fill(this.#bar, el(".strip", {}, all("part")), all("handle"));
    fill(this.#legend, all("row"));
  }

  #handle(name, at) {
    let continuing = false;
    const moveTo = (position) => {
      const moved = withBoundary(this.#mixture, at, position);
      if (moved[at].percent === this.#mixture[at].percent) return;
      this.onChange(moved, continuing);
      continuing = true;
    };
    return el(".handle", {
      role: "slider",
      tabindex: 0,
      "aria-label": `Share of ${name}`,
      onblur: () => (continuing = false),
      onpointerdown: ({ target, pointerId }) => {
        continuing = false;
        target.setPointerCapture(pointerId);
      },
      onpointermove: ({ target, pointerId, clientX }) => {
        const { left, width } = this.#bar.getBoundingClientRect();
        if (target.hasPointerCapture(pointerId)) moveTo((100 * (clientX - left)) / width);
      },
      onkeydown: (event) => {
        if (!KEY_STEPS[event.key] || event.altKey) return;
        event.preventDefault();
        moveTo(totalOf(this.#mixture.slice(0, at + 1)) + KEY_STEPS[event.key]);
      },
    });
  }
}
