// Nodes as pixels.

import { el } from "../dom.js";
import { split, within } from "./splitting.js";

const painter = new Worker(import.meta.resolve("./painter.js"), { type: "module" });

/** Returns a canvas with one pixel a node, for a square of nodes given row by row. */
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
  dots(
    nodes,
    ({ height }) => `oklch(${0.16 + 0.8 * height} 0.11 ${285 + 170 * height})`,
    "heights",
  );

/** Returns the ids that a node shows: all if they were asked for, or else the closest. */
export const shownIn = ({ id, ids }) => ids ?? (id ? [id] : []);

/** Returns a canvas with the nodes' photos, each node of this `size`; `previews` has them by id. */
export async function mosaic(nodes, previews, size) {
  const { port1, port2 } = new MessageChannel();
  const side = Math.sqrt(nodes.length);
  const tiles = nodes.flatMap((node, at) => {
    const box = {
      left: (at % side) * size.width,
      top: Math.floor(at / side) * size.height,
      ...size,
    };
    const ids = shownIn(node);
    return split(ids.length || 1, size.width / size.height).map((part, index) => ({
      box: within(box, part),
      colour: node.colour,
      preview: previews.get(ids[index]),
      duration: node.durations?.[ids[index]],
    }));
  });
  painter.postMessage({ tiles, width: side * size.width, height: side * size.height }, [port2]);
  const { data: bitmap } = await new Promise((resolve) => (port1.onmessage = resolve));
  port1.close();
  const canvas = el("canvas.photos", { width: bitmap.width, height: bitmap.height });
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  return canvas;
}

/** Frees the canvas's pixels now, and not at the next garbage collection. */
export function discard(canvas) {
  canvas?.getContext("bitmaprenderer").transferFromImageBitmap(null);
}
