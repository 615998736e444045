// Turning the request of any list into its wall.

import { MOST_RESULTS, ask } from "../api.js";
import { idsOf } from "../photos.js";

// These rank the whole library, so a wall of all their matches would say nothing of the query.
const RANKING_ALL = ["similar", "sketch"];
const BEST_MATCHES = 500;

/**
 * Returns the whole list as one page, in the order of the wall's cells, and with its `columns`.
 * `wall` is the `{by, aspect}` to lay it out with, and `fetchPage` reads the list itself.
 */
export async function fetchWall({ wall, ...request }, fetchPage) {
  if (request.type === "search") {
    const { text, scope, min_score } = request;
    const laid = await ask({ type: "wall", text, scope, min_score, ...wall });
    return pageOf(laid, (shown, total) => `A fair sample of ${shown} of ${total} photos`);
  }
  const limit = RANKING_ALL.includes(request.type) ? BEST_MATCHES : MOST_RESULTS;
  const { matches, ...list } = await fetchPage(request, { offset: 0, limit });
  const laid = await ask({ type: "wall", photos: idsOf(matches), ...wall });
  return pageOf({ ...laid, ...list }, (shown) => `The best ${shown} matches`);
}

/** `captionOf` names a wall that holds only a part of its list. */
function pageOf({ cells: matches, ...wall }, captionOf) {
  const [shown, total] = [matches.length, wall.total].map((count) => count.toLocaleString());
  const caption = matches.length < wall.total && captionOf(shown, total);
  return { ...wall, matches, caption, isWhole: true };
}
