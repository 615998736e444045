// The rules for clicks and keys that hold on the whole page.

const escapeHandlers = new Set();
let firstTarget = null;

/** The handler returns true if it has closed something. The latest to be added is asked first. */
export function onEscape(handler, signal) {
  escapeHandlers.add(handler);
  signal?.addEventListener("abort", () => escapeHandlers.delete(handler));
}

export const isTyping = ({ target }) =>
  target.matches("select, textarea, input:not([type=checkbox], [type=radio])");

/** Returns whether a dialog or a menu has the keyboard. */
export const isCovered = () =>
  Boolean(document.querySelector("dialog[open], [popover=auto]:popover-open"));

addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.repeat || event.defaultPrevented || isCovered()) return;
  if ([...escapeHandlers].reverse().some((handler) => handler(event))) event.preventDefault();
});

// A double click is one action. Its first click has usually put something else under the pointer,
// so the later ones count only on the same control, and only if that is marked `data-repeats`.
function dropRepeatedClick(event) {
  if (event.type === "mousedown" && event.detail === 1) firstTarget = event.target;
  if (event.detail < 2) return;
  const control = event.target.closest("[data-repeats]");
  if (control?.contains(firstTarget)) return;
  // Pressing twice on the same text still selects a word.
  if (event.type === "mousedown" && event.target === firstTarget) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const type of ["mousedown", "click", "dblclick"]) {
  addEventListener(type, dropRepeatedClick, { capture: true });
}
