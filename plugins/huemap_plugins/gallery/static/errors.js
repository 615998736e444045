// Errors and notices in the page's words. Every view shows a failure through this module.

import { el } from "./dom.js";
import { sentence } from "./format.js";

const QUOTED_COMMAND = /`(huemap [^`]*)`/;

/** Returns one of the daemon's messages as a sentence, with its commands set as code. */
export const explanation = (message) =>
  sentence(message)
    .split(QUOTED_COMMAND)
    .map((part, at) => (at % 2 ? el("code", {}, part) : part));

export const paragraph = (message) => el("p", {}, explanation(message));

export const warning = (message) => message && el("p.note", {}, explanation(message));
