// Polling for the library's status. A held connection would not do: a browser allows six to one
// server, and every query from the desktop opens a tab.

import { ask, fetchStatus, outageCount } from "./api.js";
import { fill } from "./dom.js";
import { explanation } from "./errors.js";

const INDEXING_MS = 700;
const RESTING_MS = 1500;
const HIDDEN_MS = 60_000;
// It promises no more, since a gallery that has been down for a while returns at a new address.
const GALLERY_DOWN = "the gallery has stopped. Run `huemap browse` to open it again";

const events = new EventTarget();
const banner = document.getElementById("banner");
let timer;
let polls = 0;
let lastState;
let wasDaemonDown = false;
let startFailure = null;
let shownTrouble = null;

/** The server's last reply that had the daemon's status in it. */
export let latest = null;

export const hasSubjectModel = () => "subject" in (latest?.status.stages ?? {});

export function onStatus(listener, signal) {
  events.addEventListener("status", listener, { signal });
  if (latest) listener();
}

/** Calls the listener when an answer may be out of date, or a failed request may work now. */
export const onLibraryChange = (listener, signal) =>
  events.addEventListener("change", listener, { signal });

export async function pollStatus() {
  const poll = ++polls;
  const reply = await fetchStatus();
  if (poll !== polls) return;
  const status = reply?.status;
  const isResting = status?.complete || status?.paused;
  clearTimeout(timer);
  timer = setTimeout(
    pollStatus,
    document.hidden ? HIDDEN_MS : isResting ? RESTING_MS : INDEXING_MS,
  );

  if (status) startFailure = null;
  else if (reply && wasDaemonDown) startDaemon();
  wasDaemonDown = !status;
  showTrouble(reply ? reply.problem && daemonTrouble(reply.problem) : GALLERY_DOWN);

  const before = lastState;
  lastState = status ? stateOf(status) : null;
  if (!status) return;
  latest = reply;
  if (before !== undefined && before !== lastState) events.dispatchEvent(new Event("change"));
  events.dispatchEvent(new Event("status"));
}

const stateOf = ({ pid, revision, photos, pending, offline, complete }) =>
  [pid, revision, photos, pending, offline, complete, outageCount()].join();

/** Only a tab with the focus does this: one in the background must not undo `huemap stop`. */
function startDaemon() {
  if (document.hasFocus()) ask({ type: "ping" }).catch((error) => (startFailure = error));
}

const daemonTrouble = (problem) =>
  startFailure?.message ?? `${problem}. This page tries to start it when you use it`;

/** The banner is an alert, so a screen reader would repeat it each time that it is filled. */
function showTrouble(trouble) {
  if (trouble !== shownTrouble) fill(banner, trouble && explanation(trouble));
  shownTrouble = trouble;
}

addEventListener("focus", pollStatus);
document.addEventListener("visibilitychange", () => document.hidden || pollStatus());
