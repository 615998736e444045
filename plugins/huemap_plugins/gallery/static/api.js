// Requests to the gallery's server, which passes the protocol's messages on to the daemon.

const GONE = "the gallery is not running";
const LENGTH_BYTES = 4;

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

/** A blob for each picture of the reply; null where there is none. */
export async function askPictures(request, signal) {
  const packed = await (await post("ask", JSON.stringify(request), signal)).arrayBuffer();
  const blobs = [];
  for (let at = 0; at < packed.byteLength;) {
    const length = new DataView(packed).getUint32(at);
    at += LENGTH_BYTES;
    blobs.push(length ? new Blob([new Uint8Array(packed, at, length)]) : null);
    at += length;
  }
  return blobs;
}
