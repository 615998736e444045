// The mark that tells a video from a photo, with its length.

const MARK_HEIGHT = 17;
const INSET = 4;
// A cell lower than this has room only for the mark, and one lower than that for nothing.
const ROOM_FOR_LENGTH = 56;
const ROOM_FOR_MARK = 24;

export const isVideo = (photo) => photo?.duration != null;

/** Returns a length as players write it: 0:07, 12:30 or 1:02:03. */
export function lengthOf(duration) {
  const all = Math.max(Math.round(duration), 1);
  const [hours, minutes, seconds] = [all / 3600, (all / 60) % 60, all % 60].map(Math.floor);
  const two = (number) => `${number}`.padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}`;
}

/** Paints the mark in the lower right corner of a box on a canvas. */
export function paintMark(pen, { left, top, width, height }, duration) {
  const room = Math.min(width, height);
  if (room < ROOM_FOR_MARK) return;
  const text = room < ROOM_FOR_LENGTH ? "" : lengthOf(duration);
  pen.save();
  Object.assign(pen, { font: "11px sans-serif", textBaseline: "middle", fillStyle: "#000a" });
  const wide = MARK_HEIGHT + (text ? pen.measureText(text).width + 5 : 0);
  pen.translate(left + width - wide - INSET, top + height - MARK_HEIGHT - INSET);
  pen.beginPath();
  pen.roundRect(0, 0, wide, MARK_HEIGHT, MARK_HEIGHT / 2);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fill(new Path2D("M6 4.5v8l7-4z"));
  pen.fillText(text, MARK_HEIGHT - 1, MARK_HEIGHT / 2 + 0.5);
  pen.restore();
}
