// A worker that decodes previews and paints them as a block, so that no frame waits for it.

import { paintMark } from "../videos.js";

const EMPTY_OPACITY = 0.22;
const GAP = 2;
// Both white and black drawings show on this grey, and pale photos stand out within this edge.
const BEHIND_TRANSPARENT = "#a4a4a4";
const EDGE = "#8884";

/** `tiles` are {box, colour, preview, duration}, on a canvas of this width and height. */
onmessage = async ({ data: { tiles, width, height }, ports: [reply] }) => {
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d");
  pen.imageSmoothingQuality = "medium";
  pen.strokeStyle = EDGE;
  await Promise.all(tiles.map(async (tile) => paint(pen, tile, await decode(tile))));
  const painted = canvas.transferToImageBitmap();
  reply.postMessage(painted, [painted]);
};

function paint(pen, { box, colour, duration }, bitmap) {
  const [left, top] = [box.left, box.top].map((at) => Math.round(at) + GAP / 2);
  const width = Math.round(box.left + box.width) - GAP / 2 - left;
  const height = Math.round(box.top + box.height) - GAP / 2 - top;
  pen.globalAlpha = bitmap ? 1 : EMPTY_OPACITY;
  pen.fillStyle = bitmap ? BEHIND_TRANSPARENT : colour;
  pen.fillRect(left, top, width, height);
  if (!bitmap) return;
  const scale = Math.min(bitmap.width / width, bitmap.height / height);
  const crop = [width * scale, height * scale];
  const inset = [(bitmap.width - crop[0]) / 2, (bitmap.height - crop[1]) / 2];
  pen.drawImage(bitmap, ...inset, ...crop, left, top, width, height);
  pen.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
  if (duration) paintMark(pen, { left, top, width, height }, duration);
  bitmap.close();
}

function decode({ preview }) {
  if (!preview) return null;
  const text = atob(preview);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return createImageBitmap(new Blob([bytes])).catch(() => null);
}
