// The whole library, or what the filters leave of it, as a wall.

import { el, fill } from "../dom.js";
import { scopeOf } from "../filters/filters.js";
import { FilterPanel } from "../filters/panel.js";
import { ListPanel } from "../list/panel.js";

export function mount(main, signal) {
  const filters = new FilterPanel(signal, { isMenu: true });
  const controls = el(".tools", {}, filters.element);
  const panel = new ListPanel(signal, { usualPresentation: "wall", controls });
  fill(main, panel.element);
  return (given) => {
    filters.update(given);
    panel.show({ type: "search", text: "", scope: scopeOf(given) });
  };
}
