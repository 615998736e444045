// A mixture is a list of {colour, percent}. As search text: "60% #008080 20% orange".

export const MOST_COLOURS = 5;
export const LEAST_PERCENT = 5;
// A first colour leaves room for a photo's other things.
const FIRST_PERCENT = 50;

export const textOf = (mixture) =>
  mixture.map(({ colour, percent }) => `${percent}% ${colour}`).join(" ");

export const totalOf = (mixture) => mixture.reduce((sum, { percent }) => sum + percent, 0);

/** The mixture that the text spells out; empty for any other text, which only the daemon reads. */
export function mixtureOf(text) {
  const parts = [...text.toLowerCase().matchAll(/(\d+) ?% *(#?[0-9a-f]{6}\b|[a-z]+) *,? */gy)];
  const mixture = parts.map(([, percent, colour]) => ({
    colour: colour.replace(/^(?=[0-9a-f]{6}$)/, "#"),
    percent: Number(percent),
  }));
  const isWhole = parts.map(([part]) => part).join("").length === text.length;
  const isDrawable = mixture.every(({ colour }) => CSS.supports("color", colour));
  return isWhole && isDrawable && totalOf(mixture) <= 100 ? mixture : [];
}

/** The new colour takes half of what is free, or else its part from all the others. */
export function withColour(mixture, colour) {
  if (!mixture.length) return [{ colour, percent: FIRST_PERCENT }];
  const [total, count] = [totalOf(mixture), mixture.length + 1];
  const percent = Math.floor(Math.max((100 - total) / 2, 100 / (count + 1)));
  const scale = Math.min(1, (100 - percent) / total);
  const others = mixture.map((part) => ({ ...part, percent: Math.floor(part.percent * scale) }));
  return [...others, { colour, percent }];
}

/** Move the boundary after a colour. The last one borders on the share left free. */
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
