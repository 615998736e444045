// A worker that decodes previews and paints them as a block, so that no frame waits for it.

const EMPTY_OPACITY = 0.22;
const GAP = 2;
// Both white and black drawings show on this grey, and pale photos stand out within this edge.
const BEHIND_TRANSPARENT = "#a4a4a4";
const EDGE = "#8884";

/** `cells` are the {colour, preview} of a square of nodes, row by row; `size` is that of one. */
onmessage = async ({ data: { cells, size }, ports: [reply] }) => {
  const side = Math.sqrt(cells.length);
  const canvas = new OffscreenCanvas(side * size.width, side * size.height);
  const pen = canvas.getContext("2d");
  pen.imageSmoothingQuality = "medium";
  pen.strokeStyle = EDGE;
  const [width, height] = [size.width - GAP, size.height - GAP];
  (await Promise.all(cells.map(decode))).forEach((bitmap, at) => {
    const [column, row] = [at % side, Math.floor(at / side)];
    const box = [column * size.width + GAP / 2, row * size.height + GAP / 2, width, height];
    pen.globalAlpha = bitmap ? 1 : EMPTY_OPACITY;
    pen.fillStyle = bitmap ? BEHIND_TRANSPARENT : cells[at].colour;
    pen.fillRect(...box);
    if (!bitmap) return;
    const scale = Math.min(bitmap.width / width, bitmap.height / height);
    const crop = [width * scale, height * scale];
    const inset = [(bitmap.width - crop[0]) / 2, (bitmap.height - crop[1]) / 2];
    pen.drawImage(bitmap, ...inset, ...crop, ...box);
    pen.strokeRect(box[0] + 0.5, box[1] + 0.5, width - 1, height - 1);
    bitmap.close();
  });
  const painted = canvas.transferToImageBitmap();
  reply.postMessage(painted, [painted]);
};

function decode({ preview }) {
  if (!preview) return null;
  const text = atob(preview);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return createImageBitmap(new Blob([bytes])).catch(() => null);
}
