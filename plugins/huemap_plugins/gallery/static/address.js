// All that a view shows is in its address, so that Back, reload and bookmarks work.

// Browsers ignore a page that changes its address some 200 times in 10 seconds, as a drag would.
const WRITE_MS = 100;

const events = new EventTarget();
const carried = new Set();
// The present entry of the history. It is ahead of the browser's while `pendingWrite` is a timer.
let here = { url: new URL(location), state: history.state };
let pendingWrite = null;

export const viewName = () => here.url.pathname.split("/").pop();
export const parameters = () => new URLSearchParams(here.url.search);
export const remembered = () => here.state ?? {};

export const onAddress = (listener) => events.addEventListener("address", listener);

/** Calls the listener when the user asks anew for something, which may be on the screen already. */
export const onAskedAnew = (listener, signal) =>
  events.addEventListener("anew", listener, { signal });

/** Makes these parameters go along from view to view, as the filters do. */
export function carryAlong(names) {
  for (const name of names) carried.add(name);
}

/** Returns another view's address. */
export function link(view, fields = {}) {
  const kept = [...parameters()].filter(([name]) => carried.has(name));
  return withFields(view, new URLSearchParams(kept), fields);
}

/** Returns this address, without the large view and with some fields changed; null removes one. */
export const amended = (fields) =>
  withFields(viewName(), parameters(), { photo: null, among: null, ...fields });

/** With `anew`, the daemon is asked again even if the request is the one on the screen. */
export function go(address, { replace = false, state = null, anew = false } = {}) {
  const isHere = new URL(address, location).href === here.url.href;
  if (replace || isHere) {
    rewrite(address, state);
  } else {
    if (pendingWrite) write();
    history.pushState(state, "", address);
    here = { url: new URL(location), state };
  }
  if (anew) events.dispatchEvent(new Event("anew"));
  events.dispatchEvent(new Event("address"));
}

/** Keeps a detail of the present page, such as how far it is scrolled, for coming back. */
export function remember(state, fields = {}) {
  rewrite(withFields(viewName(), parameters(), fields), { ...here.state, ...state });
}

export const isPlainClick = (event) =>
  !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

function rewrite(address, state) {
  here = { url: new URL(address, location), state };
  pendingWrite ??= setTimeout(write, WRITE_MS);
}

function write() {
  clearTimeout(pendingWrite);
  pendingWrite = null;
  history.replaceState(here.state, "", here.url);
}

function withFields(view, query, fields) {
  for (const [name, value] of Object.entries(fields)) {
    query.delete(name);
    for (const each of [value].flat()) if (each) query.append(name, each);
  }
  return `./${view}${query.size ? "?" : ""}${query}`;
}

addEventListener("popstate", ({ state }) => {
  here = { url: new URL(location), state };
  events.dispatchEvent(new Event("address"));
});

addEventListener("beforeunload", () => pendingWrite && write());

addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]:not([download])");
  if (!anchor || !isPlainClick(event)) return;
  event.preventDefault();
  go(anchor.href, { anew: true });
});
