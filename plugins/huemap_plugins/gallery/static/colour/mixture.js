// A mixture is a list of {colour, percent}. As search text it is "60% #008080 20% orange", and it
// may follow other words, which only the daemon can read.

const MOST_COLOURS = 5;
const LEAST_PERCENT = 5;
// A first colour leaves room for a photo's other things.
const FIRST_PERCENT = 50;
const SHARE = /(\d+) ?% *(#?[0-9a-f]{6}\b|[a-z]+) *,? */gy;
const HEX = /#[0-9a-f]{6}\b/gi;

export const textOf = (mixture, words = "") =>
  [words, ...mixture.map(({ colour, percent }) => `${percent}% ${colour}`)].join(" ").trim();

export const totalOf = (mixture) => mixture.reduce((sum, { percent }) => sum + percent, 0);

/** Returns the mixture that ends the text, if it holds all the shares, and the words before it. */
export function parseSearch(text) {
  const start = Math.max(text.search(/(?<![^\s,])\d+ ?%/), 0);
  const [words, shares] = [text.slice(0, start), text.slice(start).toLowerCase()];
  const parts = [...shares.matchAll(SHARE)];
  const mixture = parts.map(([, percent, colour]) => ({
    colour: colour.replace(/^(?=[0-9a-f]{6}$)/, "#"),
    percent: Number(percent),
  }));
  const isWhole = parts.map(([part]) => part).join("") === shares && !words.includes("%");
  const isDrawable = mixture.every(({ colour }) => CSS.supports("color", colour));
  const isMixture = isWhole && isDrawable && totalOf(mixture) <= 100;
  return isMixture ? { words: tidied(words), mixture } : { words: text, mixture: [] };
}

/** Returns the hex colours that the text names. */
export const coloursIn = (text) => text.toLowerCase().match(HEX) ?? [];

/** Returns the text with the colour added, or taken out if it is there. The rest stays. */
export function toggleColour(text, colour) {
  const { words, mixture } = parseSearch(text);
  const others = mixture.filter((part) => part.colour !== colour);
  if (others.length < mixture.length) return textOf(others, words);
  if (coloursIn(words).includes(colour)) {
    const withItsShare = new RegExp(`([\\d.]+ ?% *)?${colour}`, "gi");
    return textOf(mixture, tidied(words.replace(withItsShare, "")));
  }
  if (mixture.length + coloursIn(words).length >= MOST_COLOURS) {
    throw new Error(`a search takes up to ${MOST_COLOURS} colours`);
  }
  // With shares that the bar cannot show, there is no telling how much is free.
  if (words.includes("%")) return `${words}, ${colour}`;
  const all = [...coloursIn(words), colour].reduce(withColour, mixture);
  return textOf(all, tidied(words.replace(HEX, "")));
}

const tidied = (words) => words.replace(/\s+/g, " ").replace(/^[ ,]+|[ ,]+$/g, "");

/** The new colour takes half of what is free, or else its part from all the others. */
function withColour(mixture, colour) {
  if (!mixture.length) return [{ colour, percent: FIRST_PERCENT }];
  const [total, count] = [totalOf(mixture), mixture.length + 1];
  const percent = Math.floor(Math.max((100 - total) / 2, 100 / (count + 1)));
  const scale = Math.min(1, (100 - percent) / total);
  const others = mixture.map((part) => ({ ...part, percent: Math.floor(part.percent * scale) }));
  return [...others, { colour, percent }];
}

/** Moves the boundary after a colour. The last one borders on the share left free. */
export function withBoundary(mixture, at, position) {
  const start = totalOf(mixture.slice(0, at));
  const next = mixture[at + 1];
  const room = next ? mixture[at].percent + next.percent : 100 - start;
  const least = Math.min(LEAST_PERCENT, Math.floor(room / 2));
  const percent = Math.min(
    Math.max(Math.round(position) - start, least),
    room - (next ? least : 0),
  );
  const moved = mixture.with(at, { ...mixture[at], percent });
  return next ? moved.with(at + 1, { ...next, percent: room - percent }) : moved;
}
