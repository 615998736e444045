// Requests to the gallery's server, which passes the protocol's messages on to the daemon.

// The protocol's limit on the matches of a request, and on the photos of a look-up.
export const MOST_RESULTS = 10_000;

/** This is an error from the server or the daemon, with the protocol's code for it. */
export class Failure extends Error {
  constructor({ message, ...fields }) {
    super(message);
    Object.assign(this, fields);
  }
}

/** Returns whether the same request may work once the gallery or the daemon is back. */
export const isOutage = (error) => ["unreachable", "restarting"].includes(error?.code);

let identity;
let isTrusted = true;
let outages = 0;

export const outageCount = () => outages;

/** For a tab in the background, the server starts no daemon and does not hurry indexing. */
const attention = () => (document.hasFocus() ? {} : { "x-background": "1" });

/** While the gallery is down, another user may take its port. Only this asks who is there. */
export async function fetchStatus() {
  try {
    const reply = await (await fetch("api/pulse", { headers: attention() })).json();
    identity ??= reply.identity;
    isTrusted = reply.identity === identity;
    return isTrusted ? reply : null;
  } catch {
    isTrusted = false;
    return null;
  }
}

export async function post(path, body, signal) {
  const headers = attention();
  const sent = isTrusted ? fetch(`api/${path}`, { method: "POST", headers, body, signal }) : null;
  const response = await sent?.catch(() => signal?.throwIfAborted());
  if (response?.ok) return response;
  const message = response ? "the gallery failed" : "the gallery is not running";
  const explained = await response?.json().catch(() => null);
  const failure = new Failure(explained ?? { code: "unreachable", message });
  if (isOutage(failure)) outages++;
  throw failure;
}

/** Returns the address of the photo's own file, unless the server may be another's. */
export const originalAddress = (id) => isTrusted && `api/download?id=${id}`;

/** Returns the address from which a video plays, on the same condition. */
export const videoAddress = (id) => isTrusted && `api/video/${id}`;

export async function postJson(path, message, signal) {
  return (await post(path, JSON.stringify(message), signal)).json();
}

export const ask = (request, signal) => postJson("ask", request, signal);

/** Returns each photo's preview in base64, or an empty string where there is none. */
export async function askPreviews(ids, signal) {
  return ids.length ? (await ask({ type: "previews", ids }, signal)).frames : [];
}

/** Returns the one picture that answers a request, as a blob. */
export async function askPicture(request, signal) {
  return (await post("ask", JSON.stringify(request), signal)).blob();
}

/** Returns the photo as a blob, at full size unless `long_side` is given. */
export const render = (id, long_side, signal) =>
  askPicture({ type: "render", id, long_side }, signal);
