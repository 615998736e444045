// A line that says how an action went.

import { sentence } from "./words.js";

const SHOWN_MS = 3500;

const element = document.getElementById("toast");
let timer;

export function toast(message, { stay = false } = {}) {
  // Outside an open dialog, a screen reader would not hear it.
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  element.showPopover();
  element.textContent = message;
  clearTimeout(timer);
  if (!stay) timer = setTimeout(dismiss, SHOWN_MS);
}

export const dismiss = () => element.hidePopover();

/** A listener that runs the action, and says `done` or why it failed. */
export const reporting =
  (action, done) =>
  async (...given) => {
    try {
      await action(...given);
      if (done) toast(done);
    } catch (error) {
      toast(sentence(error.message));
    }
  };
