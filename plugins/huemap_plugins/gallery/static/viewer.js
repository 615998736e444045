// The large view of one photo, over whichever view is open.

import { amended, go, isPlainClick, remembered } from "./address.js";
import { ask, render } from "./api.js";
import { el, fill, iconButton, style } from "./dom.js";
import { factsOf } from "./facts.js";
import { preview } from "./previews.js";
import { nameOf, sentence } from "./words.js";

// A held arrow key passes photos by without decoding each.
const SETTLE_MS = 60;
// A small picture is enlarged no further.
const MOST_ENLARGED = 2;

const stage = el(".stage", { onclick: ({ target }) => target === stage && close() });
const facts = el("aside.facts");
const steps = [
  iconButton("Previous photo", () => step(-1), "previous"),
  iconButton("Next photo", () => step(1), "next"),
];
const dialog = el(
  "dialog.viewer",
  { "aria-label": "Photo", tabindex: -1, autofocus: true, oncancel, onkeydown },
  el(".frame", {}, stage, el(".steps", {}, steps), iconButton("Close", close, "close")),
  facts,
);
document.body.append(dialog);

let shownId = null;
let loading = null;
let results = null;

/** The results that the arrows walk through. */
export function walkThrough(given, signal) {
  results = given;
  signal.addEventListener("abort", () => results === given && (results = null));
}

/** A link to the large view. `intercept(event)` returns true for a click that it has dealt with. */
export function viewLink(id, label, children, intercept = () => false) {
  const address = () => amended({ photo: id });
  const onclick = (event) => {
    if (intercept(event)) return event.preventDefault();
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(address(), { state: { ...remembered(), overResults: true } });
  };
  // A link can outlast its query.
  const onpointerenter = ({ target }) => (target.href = address());
  return el("a", { href: address(), "aria-label": label, onclick, onpointerenter }, children);
}

export function updateViewer(id) {
  steps.forEach((each, at) => (each.hidden = !results?.beside(id, at ? 1 : -1)));
  if (id === shownId) return;
  const last = shownId;
  shownId = id;
  loading?.abort();
  if (id) {
    if (!dialog.open) dialog.showModal();
    // The other buttons are about to be replaced.
    if (!steps.some((each) => each === document.activeElement && !each.hidden)) dialog.focus();
    loading = new AbortController();
    present(id, loading.signal);
  } else {
    dialog.close();
    [stage, facts].forEach((part) => fill(part));
    results?.focusOn(last);
  }
}

function close() {
  if (remembered().overResults) history.back();
  else go(amended({}), { replace: true });
}

function step(by) {
  const next = results?.beside(shownId, by);
  if (next) go(amended({ photo: next.id }), { replace: true, state: remembered() });
}

function oncancel(event) {
  event.preventDefault();
  close();
}

function onkeydown({ key, altKey }) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && !altKey) step(by);
}

async function present(id, signal) {
  try {
    const photo = await ask({ type: "describe", photo: id }, signal);
    const image = preview(photo, { alt: nameOf(photo.uri) });
    if (photo.width) {
      const [width, height] = [photo.width, photo.height].map((side) => side * MOST_ENLARGED);
      style(image, { "max-width": width, "max-height": height });
    }
    fill(stage, image);
    fill(facts, factsOf(photo));
    await new Promise((settled) => setTimeout(settled, SETTLE_MS));
    const long_side = Math.ceil(Math.max(stage.clientWidth, stage.clientHeight) * devicePixelRatio);
    const large = URL.createObjectURL(await render(id, long_side, signal));
    signal.addEventListener("abort", () => URL.revokeObjectURL(large));
    image.src = large;
  } catch (error) {
    if (signal.aborted) return;
    fill(stage, el("p", { role: "alert" }, sentence(error.message)));
    fill(facts);
  }
}
