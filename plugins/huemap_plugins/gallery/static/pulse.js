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

/** When an answer may have changed, or a failed request is worth another try. */
export function onChange(listener, signal) {
  events.addEventListener("change", listener, { signal });
}

export async function beat() {
  const now = await takePulse();
  const status = now?.status;
  clearTimeout(timer);
  timer = setTimeout(beat, document.hidden ? HIDDEN_MS : status?.complete ? CALM_MS : BUSY_MS);
  fill(banner, troubleOf(now));

  // Only for someone who is here: a tab in the background must not undo `huemap stop`.
  if (now && !status && wasStopped && document.hasFocus()) ask({ type: "ping" }).catch(() => {});
  wasStopped = !status;

  const before = contents;
  const counts = status && [status.pid, status.photos, status.pending, status.offline];
  contents = JSON.stringify(status ? [counts, status.complete, status.skipped] : null);
  if (!status) return;
  pulse = now;
  events.dispatchEvent(new Event("pulse"));
  if (before ? before !== contents : !status.complete) events.dispatchEvent(new Event("change"));
}

function troubleOf(now) {
  if (!now) return "The gallery has stopped. Run “huemap browse”, and this page will carry on.";
  return now.problem && `${sentence(now.problem)} It starts again when you use this page.`;
}

addEventListener("focus", beat);
document.addEventListener("visibilitychange", () => document.hidden || beat());
