// The library's state, asked for again and again. A held connection would not do: a browser
// allows six to one server, and every query from the desktop opens a tab.

import { ask, takePulse } from "./api.js";
import { fill } from "./dom.js";
import { sentence } from "./words.js";

const BUSY_MS = 700;
const CALM_MS = 2000;
const HIDDEN_MS = 60_000;

const events = new EventTarget();
const banner = document.getElementById("banner");
let timer;
let contents;
let wasStopped = false;

/** The last pulse that had a status. */
export let pulse = null;

export function onPulse(listener, signal) {
  events.addEventListener("pulse", listener, { signal });
  if (pulse) listener();
}

/**
 * Calls `recheck` at a pulse once the library has changed, or a failure is over, and never twice at
 * a time. The function that is returned asks for a call at the next pulse anyway.
 */
export function whenStale(recheck, signal) {
  let [isStale, isBusy] = [false, false];
  const markStale = () => (isStale = true);
  events.addEventListener("change", markStale, { signal });
  onPulse(async () => {
    if (!isStale || isBusy) return;
    [isStale, isBusy] = [false, true];
    await recheck().finally(() => (isBusy = false));
  }, signal);
  return markStale;
}

export async function beat() {
  const now = await takePulse();
  const status = now?.status;
  const isCalm = status?.complete || status?.paused;
  clearTimeout(timer);
  timer = setTimeout(beat, document.hidden ? HIDDEN_MS : isCalm ? CALM_MS : BUSY_MS);
  fill(banner, troubleOf(now));

  // Only for someone who is here: a tab in the background must not undo `huemap stop`.
  if (now && !status && wasStopped && document.hasFocus()) ask({ type: "ping" }).catch(() => {});
  wasStopped = !status;

  const before = contents;
  const counts = status && [status.pid, status.photos, status.pending, status.offline];
  contents = JSON.stringify(status ? [counts, status.complete, status.skipped] : null);
  if (!status) return;
  pulse = now;
  if (before && before !== contents) events.dispatchEvent(new Event("change"));
  events.dispatchEvent(new Event("pulse"));
}

function troubleOf(now) {
  if (!now) return "The gallery has stopped. Run “huemap browse”, and this page will carry on.";
  return now.problem && `${sentence(now.problem)} It starts again when you use this page.`;
}

addEventListener("focus", beat);
document.addEventListener("visibilitychange", () => document.hidden || beat());
