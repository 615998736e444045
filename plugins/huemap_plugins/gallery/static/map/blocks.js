// The photos on the map, in square blocks of nodes. A block is painted once and then only moved,
// and it is dropped when it leaves the screen: so panning is cheap and memory is bounded.

import { ask, askPreviews } from "../api.js";
import { clamp, el, style } from "../dom.js";
import { discard, heights, mosaic, shownIn } from "./painting.js";

const SPAN = 4;
const AT_ONCE = 3;
// Blocks this near the screen, in pixels, are made ready.
const MARGIN = 160;
// The side of a square as large as a node's painting; no preview has detail for more.
const NODE_PIXELS = 120;
const MOST_NODE_PIXELS = 215;
// A node that shows every photo is painted at up to this many times that, in blocks of fewer nodes.
const MOST_ENLARGEMENT = 8;
// The protocol's limit on one request.
const MOST_PREVIEWS = 1000;

/** This keeps the blocks near the screen painted and in place. */
export class Blocks {
  element = el(".blocks");
  #blocks = new Map();
  #loading = 0;

  constructor(camera, onReady) {
    Object.assign(this, { camera, onReady });
  }

  /** `source` is {request, version}. Blocks of another one, or level, stay until covered. */
  draw(source) {
    const wanted = this.camera.showsPhotos ? this.#wanted(source) : [];
    const isCovered = wanted.every(({ nodes, failed }) => nodes || failed);
    for (const [key, block] of this.#blocks) {
      const isWanted = wanted.includes(block);
      if (isWanted || (block.nodes && !isCovered && this.#isNear(block))) {
        if (block.nodes) this.#place(block, isWanted);
      } else {
        block.ending.abort();
        discard(block.photos);
        block.element.remove();
        this.#blocks.delete(key);
      }
    }
    const [left, top] = [this.camera.left, this.camera.top].map(Math.round);
    style(this.element, { transform: `translate(${left}px, ${top}px)` });
    if (this.element.ariaBusy !== `${!isCovered}`) this.element.ariaBusy = !isCovered;
    const unstarted = wanted.filter(({ started }) => !started);
    unstarted.sort((a, b) => this.#offCentre(a) - this.#offCentre(b));
    for (const block of unstarted.slice(0, AT_ONCE - this.#loading)) this.#load(block, source);
  }

  /** Returns what the daemon said of a node, if that is at hand. */
  detailsOf({ level, row, column }) {
    const blocks = [...this.#blocks.values()].filter((block) => block.level === level).reverse();
    const nodes = blocks.flatMap((block) => block.nodes ?? []);
    return nodes.find((node) => node.row === row && node.column === column);
  }

  /** Lets the blocks that failed be loaded again. */
  retry() {
    for (const block of this.#blocks.values())
      if (block.failed) block.started = block.failed = false;
  }

  #wanted({ version }) {
    const { camera } = this;
    const { level, room, showsEveryPhoto } = camera;
    const cell = this.#cell();
    const span = Math.min(Math.ceil(SPAN / this.#enlargement()), 2 ** level);
    const first = camera.placeAt(-MARGIN, -MARGIN);
    const last = camera.placeAt(room.width + MARGIN, room.height + MARGIN);
    const starts = (axis) => {
      const all = Array.from({ length: 2 ** level / span }, (_, at) => at * span);
      return all.filter(
        (at) => at + span > first[axis] * 2 ** level && at < last[axis] * 2 ** level,
      );
    };
    const columns = starts("x");
    return starts("y").flatMap((row) =>
      columns.map((column) => {
        const key = [version, showsEveryPhoto, cell.width, cell.height, level, row, column].join();
        if (!this.#blocks.has(key)) {
          const parts = { element: el(".block"), ending: new AbortController() };
          this.#blocks.set(key, { level, row, column, span, cell, showsEveryPhoto, ...parts });
        }
        return this.#blocks.get(key);
      }),
    );
  }

  #isNear(block) {
    const { left, top, width, height } = this.camera.boxOf(block, block.span);
    const { room } = this.camera;
    return left < room.width && top < room.height && left + width > 0 && top + height > 0;
  }

  #offCentre(block) {
    const { left, top, width, height } = this.camera.boxOf(block, block.span);
    const { room } = this.camera;
    return Math.hypot(left + (width - room.width) / 2, top + (height - room.height) / 2);
  }

  /** A block is placed within the map, so that a pan changes nothing here. */
  #place(block, isWanted) {
    const { left, top, width, height } = this.camera.boxOf(block, block.span);
    const [across, down] = [left - this.camera.left, top - this.camera.top];
    const zoomed = [width, height, isWanted].join();
    if (block.placed === zoomed) return;
    block.placed = zoomed;
    // Whole pixels, so that neighbours meet without a seam.
    const [x, y] = [Math.round(across), Math.round(down)];
    const size = { width: Math.round(across + width) - x, height: Math.round(down + height) - y };
    const scale = `${size.width / block.size.width}, ${size.height / block.size.height}`;
    const transform = `translate(${x}px, ${y}px) scale(${scale})`;
    style(block.element, { transform, "z-index": isWanted ? "1" : "0" });
  }

  async #load(block, { request }) {
    const { level, row, column, span, cell, element } = block;
    const { signal } = block.ending;
    block.started = true;
    this.#loading++;
    try {
      const window = { row, column, rows: span, columns: span };
      const { nodes } = await ask(
        { type: "map_nodes", ...request, level, window, every_photo: block.showsEveryPhoto },
        signal,
      );
      block.photos = await mosaic(nodes, await previewsOf(nodes, signal), cell);
      signal.throwIfAborted();
      block.size = { width: span * cell.width, height: span * cell.height };
      style(element, block.size);
      element.append(block.photos, heights(nodes));
      block.nodes = nodes;
      this.#place(block, true);
      this.element.append(element);
    } catch {
      // The colours beneath show instead, and the banner says what is wrong.
      block.failed = true;
      discard(block.photos);
    }
    this.#loading--;
    this.onReady();
  }

  /** Returns the size to paint a node at. The last level can be zoomed further than the others. */
  #cell() {
    const { shape, nodeSize } = this.camera;
    const pixels = nodeSize > NODE_PIXELS ? Infinity : NODE_PIXELS * devicePixelRatio;
    const width = Math.min(pixels, MOST_NODE_PIXELS) * this.#enlargement() * Math.sqrt(shape);
    return { width: Math.round(width), height: Math.round(width / shape) };
  }

  #enlargement() {
    const { showsEveryPhoto, nodeSize } = this.camera;
    const needed = 2 ** Math.ceil(Math.log2((nodeSize * devicePixelRatio) / MOST_NODE_PIXELS));
    return showsEveryPhoto ? clamp(needed, 1, MOST_ENLARGEMENT) : 1;
  }
}

async function previewsOf(nodes, signal) {
  const ids = nodes.flatMap(shownIn);
  const frames = [];
  while (frames.length < ids.length) {
    const part = ids.slice(frames.length, frames.length + MOST_PREVIEWS);
    frames.push(...(await askPreviews(part, signal)));
  }
  return new Map(ids.map((id, at) => [id, frames[at]]));
}
