// Paths, numbers and dates as a person reads them.

import { lengthOf } from "./videos.js";

const FILE_SCHEME = "file://";
const MOST_NAMES = 3;

/** Returns the path to show, with marks for control characters and bytes that are not text. */
export function pathOf(uri) {
  const bytes = uri
    .slice(FILE_SCHEME.length)
    .replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  return text.replace(/[\x00-\x1f]/g, (code) => String.fromCharCode(0x2400 + code.charCodeAt(0)));
}

/** Returns the path to paste, or the URI where one line of text cannot hold the path. */
export function lineOf(uri) {
  const path = pathOf(uri);
  return /[\u2400-\u241f\ufffd]/.test(path) ? uri : path;
}

export const nameOf = (uri) => (uri ? pathOf(uri).split("/").pop() || "/" : "Your picture");

/** Names the first few photos, and counts the others and those whose names are not known. */
export function namesOf(photos) {
  const named = photos.filter(({ uri }) => uri).slice(0, MOST_NAMES);
  const names = named.map(({ uri }) => `“${nameOf(uri)}”`);
  const rest = photos.length - names.length;
  if (rest) names.push(counted(rest, names.length ? "other photo" : "photo"));
  return new Intl.ListFormat("en-GB").format(names);
}

export const folderOf = (uri) =>
  uri.slice(0, Math.max(uri.lastIndexOf("/"), FILE_SCHEME.length + 1));

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString()} ${number === 1 ? noun : plural}`;

export function sizeOf(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export const measuresOf = ({ width, height, size, duration }) =>
  [duration && lengthOf(duration), width && `${width} × ${height}`, size && sizeOf(size)]
    .filter(Boolean)
    .join(" · ");

export const dateOf = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" });

/** An estimate is given no finer than it can be known. */
export function durationOf(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 55) return `about ${Math.ceil(seconds / 10) * 10} s`;
  return minutes < 90 ? `about ${minutes} min` : `about ${Math.round(minutes / 30) / 2} h`;
}

/** The daemon's messages are written to follow "huemap: ". */
export const sentence = (message) =>
  message[0].toUpperCase() + message.slice(1) + (/[.?…]$/.test(message) ? "" : ".");
