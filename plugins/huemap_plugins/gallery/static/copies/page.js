// The layout of a view that lists groups of copies.

import { parameters } from "../address.js";
import { button, el, fill } from "../dom.js";
import { Filters } from "../filters.js";
import { whenStale } from "../pulse.js";
import { updateViewer, walkThrough } from "../viewer.js";
import { sentence } from "../words.js";

/**
 * Returns a view's `update`. `look(given)` asks the daemon, and `draw(found, given)` makes the
 * elements. What is found has `complete`, and `photos`: all that are shown.
 */
export function groupsPage(main, signal, { title, look, draw }) {
  const filters = new Filters(signal, { open: false });
  const list = el(".groups");
  const fresher = button("Show newer results", () => load(), null, { hidden: true });
  const tools = el(".tools", {}, el("h1", {}, title), filters.element);
  fill(main, tools, el(".results", {}, list, el(".fresher", {}, fresher)));
  let address = null;
  let shown = null;

  /** Null if the address has changed meanwhile. */
  async function find() {
    const asked = address;
    const found = await look(new URLSearchParams(asked)).catch((error) => ({ error, photos: [] }));
    if (found.complete === false || found.error?.code === "unreachable") markStale();
    return asked === address && !signal.aborted ? found : null;
  }

  function present(found) {
    shown = found;
    fresher.hidden = true;
    const failure = found.error && el(".message", {}, el("p", {}, sentence(found.error.message)));
    fill(list, failure ?? draw(found, new URLSearchParams(address))).scrollTop = 0;
    filters.offer(found.photos.filter(({ uri }) => uri));
    updateViewer(parameters().get("photo"));
  }

  const load = () => find().then((found) => found && present(found));

  const markStale = whenStale(async () => {
    const found = fresher.hidden && (await find());
    if (!found) return;
    if (!shown?.photos.length) present(found);
    else if (!found.error)
      fresher.hidden = JSON.stringify(found.photos) === JSON.stringify(shown.photos);
  }, signal);

  const cards = () => [...list.querySelectorAll(".copy")];
  const indexOf = (id) => cards().findIndex((card) => card.dataset.id === id);
  const beside = (id, step) => (indexOf(id) < 0 ? undefined : cards()[indexOf(id) + step]?.dataset);
  walkThrough(
    { beside, focusOn: (id) => cards()[indexOf(id)]?.querySelector("a").focus() },
    signal,
  );

  return (given) => {
    filters.update(given);
    const wanted = `${new URLSearchParams([...given].filter(([name]) => name !== "photo"))}`;
    if (wanted === address) return;
    address = wanted;
    load();
  };
}

export const nothingFound = (what, complete) =>
  el(
    "p",
    { role: "status" },
    complete ? `No ${what}.` : `No ${what} yet: photos are still being compared.`,
  );
