// All that a view shows is in its address, so that Back, reload and bookmarks work.

const FILTERS = ["in", "after", "before"];

// Browsers ignore a page that changes its address some 200 times in 10 seconds, as a drag would.
const WRITE_MS = 100;

// The present page: ahead of the browser's history while `unwritten` is a timer.
let here = { url: new URL(location), state: history.state };
let unwritten = null;
let listener;

export const viewName = () => here.url.pathname.split("/").pop();
export const parameters = () => new URLSearchParams(here.url.search);
export const remembered = () => here.state ?? {};

export function onAddress(given) {
  listener = given;
}

/** Another view's address. The filters go along. */
export function link(view, fields = {}) {
  const filters = [...parameters()].filter(([name]) => FILTERS.includes(name));
  return withFields(view, new URLSearchParams(filters), fields);
}

/** This address with some fields changed; null removes one. */
export const amended = (fields) => withFields(viewName(), parameters(), { photo: null, ...fields });

export function go(address, { replace = false, state = null } = {}) {
  if (replace) {
    rewrite(address, state);
  } else {
    if (unwritten) write();
    history.pushState(state, "", address);
    here = { url: new URL(location), state };
  }
  listener();
}

/** Keep a detail of the present page, such as how far it is scrolled, for coming back. */
export function remember(state, fields = {}) {
  rewrite(withFields(viewName(), parameters(), fields), { ...here.state, ...state });
}

function rewrite(address, state) {
  here = { url: new URL(address, location), state };
  unwritten ??= setTimeout(write, WRITE_MS);
}

function write() {
  clearTimeout(unwritten);
  unwritten = null;
  history.replaceState(here.state, "", here.url);
}

export function scopeOf(given) {
  const [within, after, before] = FILTERS.map((name) => given.get(name));
  return { within, after, before };
}

export const isPlainClick = (event) =>
  !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

function withFields(view, query, fields) {
  for (const [name, value] of Object.entries(fields)) {
    query.delete(name);
    for (const each of [value].flat()) if (each) query.append(name, each);
  }
  return `./${view}${query.size ? "?" : ""}${query}`;
}

addEventListener("popstate", ({ state }) => {
  here = { url: new URL(location), state };
  listener();
});

addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]:not([download])");
  if (!anchor || !isPlainClick(event)) return;
  event.preventDefault();
  go(anchor.href);
});
