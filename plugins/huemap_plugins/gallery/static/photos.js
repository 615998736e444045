// Photos as they are now, by id. An id outlasts renames and edits, and ends with a deletion.

import { Failure, ask, postJson } from "./api.js";
import { namesOf } from "./format.js";

export const idsOf = (photos) => photos.map(({ id }) => id);

/** Returns each photo, or `{id, uri, isGone}` with the URI that it last had, if that is known. */
export async function lookUp(ids) {
  if (!ids.length) return [];
  const { photos } = await ask({ type: "photos", ids });
  const missing = ids.filter((_, at) => !photos[at]);
  const uris = missing.length ? await postJson("last-known", missing) : [];
  return ids.map((id, at) => photos[at] ?? { id, uri: uris.shift(), isGone: true });
}

/** This is `lookUp` for examples, which may also be pictures from outside the library. */
export async function lookUpExamples(ids) {
  const describe = (photo) =>
    ask({ type: "describe", photo: photo.id }).catch((error) => {
      if (error.code !== "not-found") throw error;
      return photo;
    });
  return Promise.all((await lookUp(ids)).map((photo) => (photo.isGone ? describe(photo) : photo)));
}

/** Returns the photo's details, or throws an error that names it. */
export async function describe(id) {
  try {
    return await ask({ type: "describe", photo: id });
  } catch (error) {
    throw error.code === "not-found" ? goneFailure(await lookUp([id])) : error;
  }
}

export const goneMessage = (photos) =>
  `${namesOf(photos)} ${photos.length === 1 ? "is" : "are"} no longer in the library`;

export const goneFailure = (photos) =>
  new Failure({ code: "not-found", message: goneMessage(photos) });
