// Nodes as pixels.

import { el } from "../dom.js";

const EMPTY_OPACITY = 0.22;

/** One pixel a node, for a square of nodes given row by row. */
function dots(nodes, colourOf, name) {
  const side = Math.sqrt(nodes.length);
  const canvas = el(`canvas.dots.${name}`, { width: side, height: side });
  const pen = canvas.getContext("2d");
  nodes.forEach((node, at) => {
    pen.fillStyle = colourOf(node);
    pen.fillRect(at % side, Math.floor(at / side), 1, 1);
  });
  return canvas;
}

export const colours = (nodes) => dots(nodes, ({ colour }) => colour, "colours");

/** The U-matrix: dark valleys of like photos, and bright ridges between unlike ones. */
export const heights = (nodes) =>
  dots(nodes, ({ height }) => `oklch(${0.16 + 0.8 * height} 0.11 ${285 + 170 * height})`, "heights");

/** Each node's photo, cropped to its cell; `bitmaps` has them by id. */
export function mosaic(nodes, bitmaps, cell, gap) {
  const side = Math.sqrt(nodes.length);
  const canvas = el("canvas.photos", { width: side * cell.width, height: side * cell.height });
  const pen = canvas.getContext("2d");
  const [width, height] = [cell.width - gap, cell.height - gap];
  pen.imageSmoothingQuality = "medium";
  nodes.forEach(({ id, colour }, at) => {
    const corner = [(at % side) * cell.width + gap / 2, Math.floor(at / side) * cell.height + gap / 2];
    const bitmap = bitmaps.get(id);
    pen.globalAlpha = bitmap ? 1 : EMPTY_OPACITY;
    pen.fillStyle = colour;
    pen.fillRect(...corner, width, height);
    if (!bitmap) return;
    const scale = Math.min(bitmap.width / width, bitmap.height / height);
    const crop = [width * scale, height * scale];
    const inset = [(bitmap.width - crop[0]) / 2, (bitmap.height - crop[1]) / 2];
    pen.drawImage(bitmap, ...inset, ...crop, ...corner, width, height);
    bitmap.close();
  });
  return canvas;
}
