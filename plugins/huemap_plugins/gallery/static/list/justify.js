// Rows of photos that fill the width, each photo in its own shape.

import { clamp } from "../dom.js";

export const GAP = 4;
const USUAL_SHAPE = 3 / 2;
const [TALLEST, WIDEST] = [1 / 2, 3];

/** Returns a box for each photo. A row depends on no later photo, so a new page moves none. */
export function justify(photos, width, rowHeight) {
  const shapes = photos.map((photo) =>
    clamp(photo.width / photo.height || USUAL_SHAPE, TALLEST, WIDEST),
  );
  const boxes = [];
  for (let start = 0, top = 0; start < shapes.length;) {
    const { end, height } = nextRow(shapes, start, width, rowHeight);
    let left = 0;
    for (const shape of shapes.slice(start, end)) {
      const right = left + shape * height;
      const box = { left: Math.round(left), top, height: Math.round(height) };
      boxes.push({ ...box, width: Math.round(right) - box.left });
      left = right + GAP;
    }
    top += Math.round(height) + GAP;
    start = end;
  }
  return boxes;
}

function nextRow(shapes, start, width, wanted) {
  let [total, before] = [0, Infinity];
  for (let end = start + 1; end <= shapes.length; end++) {
    total += shapes[end - 1];
    const height = (width - GAP * (end - start - 1)) / total;
    if (height <= wanted) {
      return before / wanted < wanted / height ? { end: end - 1, height: before } : { end, height };
    }
    before = height;
  }
  return { end: shapes.length, height: wanted };
}
