// All that a view shows is in its address, so that Back, reload and bookmarks work.

const FILTERS = ["in", "after", "before"];

export const viewName = () => location.pathname.split("/").pop();
export const parameters = () => new URLSearchParams(location.search);

/** Another view's address. The filters go along. */
export function link(view, fields = {}) {
  const filters = [...parameters()].filter(([name]) => FILTERS.includes(name));
  return withFields(view, new URLSearchParams(filters), fields);
}

/** This address with some fields changed; null removes one. */
export const amended = (fields) => withFields(viewName(), parameters(), { photo: null, ...fields });

export function go(address, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Keep a detail of the present page, such as how far it is scrolled, for coming back. */
export function remember(state, fields = {}) {
  const address = withFields(viewName(), parameters(), fields);
  history.replaceState({ ...history.state, ...state }, "", address);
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

addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]:not([download])");
  if (!anchor || !isPlainClick(event)) return;
  event.preventDefault();
  go(anchor.href);
});
