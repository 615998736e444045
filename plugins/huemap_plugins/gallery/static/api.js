// Requests to the gallery's server, which passes the protocol's messages on to the daemon.

const GONE = "the gallery is not running";

export class Failure extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

let identity;
let trusted = true;

/** While the gallery is down, another user may take its port: only this asks who is there. */
export async function takePulse() {
  try {
    const pulse = await (await fetch("api/pulse")).json();
    identity ??= pulse.identity;
    trusted = pulse.identity === identity;
    return trusted ? pulse : null;
  } catch {
    trusted = false;
    return null;
  }
}

export async function post(path, body, signal) {
  const sent = trusted && fetch(`api/${path}`, { method: "POST", body, signal });
  const response = await Promise.resolve(sent).catch(() => signal?.throwIfAborted());
  if (response?.ok) return response;
  const unexplained = { code: "unreachable", message: response ? "the gallery failed" : GONE };
  throw new Failure((await response?.json?.().catch(() => null)) ?? unexplained);
}

export async function ask(request, signal) {
  return (await post("ask", JSON.stringify(request), signal)).json();
}

/** Each photo's preview in base64; empty where there is none. */
export async function askPreviews(ids, signal) {
  return ids.length ? (await ask({ type: "previews", ids }, signal)).frames : [];
}

/** The photo as a blob, at full size unless `long_side` is given. */
export async function render(id, long_side, signal) {
  return (await post("ask", JSON.stringify({ type: "render", id, long_side }), signal)).blob();
}
