// Sharing a node's square among all of its photos.

/** Returns `count` boxes that fill a unit square without gaps, in rows of nearly equal length. */
export function split(count, shape) {
  // A part comes out nearest to 4:3 with this many rows.
  const rows = Math.min(Math.max(Math.round(Math.sqrt((count * 4) / 3 / shape)), 1), count);
  const boxes = [];
  for (let row = 0; row < rows; row++) {
    const length = Math.floor((count - boxes.length) / (rows - row));
    const [top, height] = [boxes.length / count, length / count];
    for (let at = 0; at < length; at++)
      boxes.push({ left: at / length, top, width: 1 / length, height });
  }
  return boxes;
}

/** Returns where a part of the unit square lies in a box. */
export const within = (box, part) => ({
  left: box.left + part.left * box.width,
  top: box.top + part.top * box.height,
  width: part.width * box.width,
  height: part.height * box.height,
});
