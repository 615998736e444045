// Paths, numbers and dates as a person reads them.

const FILE_SCHEME = "file://";

/** For showing: bytes that are not text, and control characters, become visible marks. */
export function pathOf(uri) {
  const bytes = uri
    .slice(FILE_SCHEME.length)
    .replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  return text.replace(/[\x00-\x1f]/g, (code) => String.fromCharCode(0x2400 + code.charCodeAt(0)));
}

/** For pasting: the path, or the URI where one line of text cannot hold the path. */
export function lineOf(uri) {
  const path = pathOf(uri);
  return /[\u2400-\u241f\ufffd]/.test(path) ? uri : path;
}

export const nameOf = (uri) => (uri ? pathOf(uri).split("/").pop() || "/" : "Your picture");

export const folderOf = (uri) =>
  uri.slice(0, Math.max(uri.lastIndexOf("/"), FILE_SCHEME.length + 1));

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString()} ${number === 1 ? noun : plural}`;

const sizeOf = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export const measuresOf = ({ width, height, size }) =>
  [width && `${width} × ${height}`, size && sizeOf(size)].filter(Boolean).join(" · ");

export const dateOf = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" });

/** The daemon's messages are written to follow "huemap: ". */
export const sentence = (message) =>
  message[0].toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");
