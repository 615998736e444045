// Texts to suggest for a search. Each has been tried on this library, and finds something.

import { ask } from "./api.js";
import { hasSubjectModel } from "./status.js";

const COLOURS = ["teal", "orange", "blue", "green", "red", "grey", "black", "white"];
const SUBJECT = "dog on a beach";

/** Returns a colour, some of the library's own words, its fullest year, and perhaps a subject. */
export async function exampleTexts() {
  const { examples, years } = await ask({ type: "facets" });
  const fullestFirst = Object.keys(years).sort((a, b) => years[b] - years[a]);
  const texts = [];
  for (const candidates of [COLOURS, ...examples.map((word) => [word]), fullestFirst]) {
    texts.push(await firstThatFinds(candidates));
  }
  return [...new Set([...texts, hasSubjectModel() && SUBJECT])].filter(Boolean);
}

async function firstThatFinds(texts) {
  for (const text of texts) {
    try {
      if ((await ask({ type: "search", text, limit: 1, guesses: "none" })).total) return text;
    } catch (error) {
      if (!["unknown-words", "limit"].includes(error.code)) throw error;
    }
  }
}
