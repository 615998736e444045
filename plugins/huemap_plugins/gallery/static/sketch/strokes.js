// A sketch as strokes, and as the short text that an address holds.
//
// A stroke is `{colour, radius, points}`, in steps of a 64th of the side. The eraser has no colour.

export const STEPS = 64;
const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
const ERASER = "erased";
// The colour, then a digit for the radius, and two for each point.
const STROKE = /^([0-9a-f]{6}|erased)([\w-])((?:[\w-]{2})+)$/;
// This keeps the address within what the server reads, and the request within its limit.
export const MOST_POINTS = 4000;

export const textOf = (strokes) =>
  strokes
    .map(({ colour, radius, points }) => {
      const digits = [radius, ...points.flat()].map((number) => DIGITS[number]);
      return (colour?.slice(1) ?? ERASER) + digits.join("");
    })
    .join(".");

/** A part of the text that is no stroke is left out. */
export function strokesIn(text) {
  const found = (text ?? "").split(".").map((part) => part.match(STROKE));
  return found.filter(Boolean).map(([, colour, radius, points]) => ({
    colour: colour === ERASER ? null : `#${colour}`,
    radius: Math.max(DIGITS.indexOf(radius), 1),
    points: points.match(/../g).map((pair) => [...pair].map((digit) => DIGITS.indexOf(digit))),
  }));
}

/** Returns the protocol's dabs, whose places and radii are fractions of the side. */
export const dabsOf = (strokes) =>
  strokes.flatMap(({ colour, radius, points }) =>
    points.map(([x, y]) => ({
      x: (x + 0.5) / STEPS,
      y: (y + 0.5) / STEPS,
      radius: radius / STEPS,
      colour,
    })),
  );

/** Returns the stroke drawn on to a point, with dabs near enough to each other to make a line. */
export function extended(stroke, [x, y]) {
  const [fromX, fromY] = stroke.points.at(-1);
  const count = Math.floor(Math.hypot(x - fromX, y - fromY) / Math.max(stroke.radius / 3, 1.5));
  const between = (from, to, at) => Math.round(from + ((to - from) * (at + 1)) / count);
  const added = Array.from({ length: count }, (_, at) => [
    between(fromX, x, at),
    between(fromY, y, at),
  ]);
  return count ? { ...stroke, points: [...stroke.points, ...added] } : stroke;
}
