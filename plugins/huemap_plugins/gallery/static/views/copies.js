// The verified copies of one picture.

import { scopeOf } from "../address.js";
import { ask } from "../api.js";
import { group } from "../copies/group.js";
import { groupsPage, nothingFound } from "../copies/page.js";
import { el } from "../dom.js";
import { counted } from "../words.js";

const MOST_COPIES = 200;

export const mount = (main, signal) => groupsPage(main, signal, { title: "Copies", look, draw });

async function look(given) {
  const photo = given.get("of") ?? "";
  const [original, { matches, complete }] = await Promise.all([
    ask({ type: "describe", photo }),
    ask({ type: "copies", photo, limit: MOST_COPIES, scope: scopeOf(given) }),
  ]);
  return { original, photos: matches, complete };
}

const draw = ({ original, photos, complete }) => [
  photos.length
    ? el("p", { role: "status" }, counted(photos.length, "copy", "copies"))
    : nothingFound("copies", complete),
  group(original, "this picture", null, photos),
];
