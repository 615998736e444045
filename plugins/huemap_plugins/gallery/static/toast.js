// A line that says how an action went.

import { button, fill } from "./dom.js";
import { explanation } from "./errors.js";

const SHORTEST_MS = 3500;
const MS_A_CHARACTER = 70;
const UNDO_MS = 10_000;

const element = document.getElementById("toast");
let timer;

/** With `stay` it lasts until the next one. With `undo` it has a button that calls that. */
export function toast(message, { stay = false, undo = null } = {}) {
  // Outside an open dialog, it could be neither clicked nor heard by a screen reader.
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  element.showPopover();
  const onclick = reporting(() => (hideToast(), undo()));
  fill(element, explanation(message), undo && button("Undo", onclick));
  clearTimeout(timer);
  const shownMs = Math.max(undo ? UNDO_MS : SHORTEST_MS, message.length * MS_A_CHARACTER);
  if (!stay) timer = setTimeout(hideToast, shownMs);
}

export const hideToast = () => element.hidePopover();

/** Returns a listener that runs the action, and says `done` or why it failed. */
export const reporting =
  (action, done) =>
  async (...given) => {
    try {
      await action(...given);
      if (done) toast(done);
    } catch (error) {
      toast(error.message);
    }
  };
