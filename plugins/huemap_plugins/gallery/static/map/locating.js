// Finding one photo on the map, and in its node's list.

import { MOST_RESULTS, ask, isOutage } from "../api.js";
import { isFiltered } from "../filters/filters.js";
import { describe, goneMessage, lookUp } from "../photos.js";

// A photo is shown at the level where its node holds about this many.
const NEIGHBOURS = 10;

/** A list shows one file of a picture, and its twins and its RAW only as companions. */
const standsFor = (match, photo) =>
  match.picture === photo.picture || match.companion_uris.includes(photo.uri);

/** Returns the photo and its node. A scope that would hide the photo is ignored. */
export async function locate({ photo: id, level, by, scope }) {
  const photo = await describe(id);
  const isOutsideScope = photo.uri && isFiltered(scope) && !(await admits(scope, by, photo));
  const request = { type: "map_at", photo: id, by, level, limit: NEIGHBOURS };
  const place = await ask({ ...request, scope: isOutsideScope ? {} : scope });
  return { photo, isOutsideScope, node: place.nodes.find((node) => node.level === place.level) };
}

async function admits(scope, by, photo) {
  try {
    const { nodes } = await ask({ type: "map_at", photo: photo.id, by, scope, limit: 1 });
    const { level, row, column } = nodes.at(-1);
    const request = { type: "node_photos", by, scope, level, row, column, limit: MOST_RESULTS };
    return (await ask(request)).matches.some((match) => standsFor(match, photo));
  } catch (error) {
    if (isOutage(error)) throw error;
    return false;
  }
}

/** Returns a page of a node's photos, in which the `pointed` photo stands for its twins. */
export async function nodePage({ pointed, ...request }, page) {
  const [reply, [photo]] = await Promise.all([
    ask({ ...request, ...page }),
    lookUp(pointed ? [pointed] : []),
  ]);
  if (!photo) return reply;
  if (photo.isGone) return { ...reply, notice: goneMessage([photo]) };
  const matches = reply.matches.map((match) => (standsFor(match, photo) ? photo : match));
  return { ...reply, matches };
}
