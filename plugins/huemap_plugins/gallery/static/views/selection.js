// The selected photos, as a list of their own.

import { el, fill } from "../dom.js";
import { counted } from "../format.js";
import { ListPanel } from "../list/panel.js";
import { selection } from "../selection/selection.js";

export function mount(main, signal) {
  const heading = ({ total }) => `${counted(total, "photo")} in the selection`;
  const panel = new ListPanel(signal, { fetchPage, heading, nothing, canSelectAll: false });
  fill(main, panel.element);
  selection.onChange(() => panel.list.refresh(), signal);
  return () => panel.show({ type: "selection" });
}

async function fetchPage() {
  await selection.ready();
  const { photos } = selection;
  return { matches: photos, total: photos.length, complete: true, isWhole: true };
}

const nothing = () => [
  el("h1", {}, "Nothing is selected"),
  el("p", {}, "Tick photos in any view, and they gather here."),
];
