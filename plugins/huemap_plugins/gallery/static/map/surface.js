// The map on the screen: colour tiles, the photos over them, a cursor and an overview.

import { clamp, el, fill, fillIfChanged, iconButton, style } from "../dom.js";
import { counted } from "../format.js";
import { Blocks } from "./blocks.js";
import { Camera, middleOf } from "./camera.js";
import { followPointers } from "../gestures.js";
import { colours, heights } from "./painting.js";
import { split, within } from "./splitting.js";
import { openInViewer } from "../viewer/link.js";

const LABEL = "Map of the library. Arrows move, plus and minus zoom, Enter shows a node’s photos.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 1 / 2 };
const MIDDLE = { x: 0.5, y: 0.5 };
// The size in style/map.css from which the colour tiles are scaled.
const BACKDROP_PIXELS = 256;

/** The surface draws the map for its camera, and turns clicks and keys into moves and choices. */
export class MapSurface {
  #source = null;
  #pointed = null;
  #chosen = null;
  #frame = 0;
  #backdrop = el(".backdrop");
  #count = el("span");
  #cursor = el(".cursor", { hidden: true }, this.#count);
  #marker = el(".marker", { hidden: true });
  #spoken = el(".unseen", { role: "status" });
  #level = el("span.level");
  #visiblePart = el(".visible-part");
  #overview = el(".overview", { "aria-hidden": "true" });

  /** `onChoose` gets a node; `onMove` is told whenever the camera moves. */
  constructor(onChoose, onMove, signal) {
    Object.assign(this, { onChoose, signal });
    this.viewport = el(".surface", { tabindex: 0, role: "application", "aria-label": LABEL });
    this.camera = new Camera(this.viewport, () => (this.#redraw(), onMove()));
    this.blocks = new Blocks(this.camera, () => this.#redraw());
    fill(this.viewport, this.#backdrop, this.blocks.element, this.#marker, this.#cursor);
    this.element = el(".map", {}, this.viewport, this.#spoken);
    this.controls = this.#controls();

    followPointers(this.viewport, this.camera, {
      onPoint: (place) => this.#pointAt(place),
      onClick: (place) => {
        const photo = this.#photoAt(place);
        if (photo) openInViewer(photo.id);
        else this.#choose(place);
      },
    });
    this.viewport.addEventListener("keydown", (event) => this.#onKey(event));
    this.#overview.addEventListener("click", ({ offsetX, offsetY }) => {
      const { clientWidth, clientHeight } = this.#overview;
      this.camera.glideTo({ x: offsetX / clientWidth, y: offsetY / clientHeight });
    });
  }

  /** Shows another map; `nodes` are a whole level of it. */
  show(request, nodes) {
    this.#source = { request, version: (this.#source?.version ?? 0) + 1 };
    fill(this.#backdrop, colours(nodes), heights(nodes));
    fill(this.#overview, colours(nodes), this.#visiblePart);
    this.#redraw();
  }

  /** Asks again for the blocks that failed. */
  retry() {
    this.blocks.retry();
    this.#redraw();
  }

  mark(node) {
    this.#chosen = node;
    this.#redraw();
  }

  #controls() {
    const zoom = (factor) => () =>
      this.camera.glideTo(this.camera.centre, this.camera.zoom * factor);
    return el(
      ".zooming",
      {},
      this.#level,
      iconButton("Zoom out", zoom(1 / 2), "minus", { "data-repeats": true }),
      iconButton("Zoom in", zoom(2), "plus", { "data-repeats": true }),
      iconButton("Show the whole map", () => this.camera.glideTo(MIDDLE, 1), "whole"),
      this.#overview,
    );
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#source && !this.signal.aborted) this.#draw();
    });
  }

  #draw() {
    const { left, top, width, height, room, level, levels, shape } = this.camera;
    const scale = `${width / BACKDROP_PIXELS}, ${height / BACKDROP_PIXELS}`;
    style(this.#backdrop, { transform: `translate(${left}px, ${top}px) scale(${scale})` });
    this.blocks.draw(this.#source);

    // Rounded, so that few frames have to repaint it.
    const percent = (fraction) => `${Math.round(100 * clamp(fraction, 0, 1))}%`;
    const [first, last] = [this.camera.placeAt(0, 0), this.camera.placeAt(room.width, room.height)];
    const inset = [first.y, 1 - last.x, 1 - last.y, first.x].map(percent).join(" ");
    style(this.#visiblePart, { inset });
    style(this.#overview, { "aspect-ratio": `${shape}` });
    const { showsPhotos, showsEveryPhoto } = this.camera;
    const levelName = showsEveryPhoto ? "Every photo" : `Level ${level} of ${levels}`;
    const caption = showsPhotos ? levelName : "Colours";
    fillIfChanged(this.#level, caption, () => caption);

    const pointed = this.#pointed && this.camera.nodeAt(this.#pointed);
    const details = pointed && this.blocks.detailsOf(pointed);
    // The keys move from node to node, and the pointer from photo to photo.
    const photo = pointed && !this.#pointed.isNode && this.#photoAt(this.#pointed);
    this.#count.textContent = details && !photo ? counted(details.count, "photo") : "";
    this.#outline(this.#cursor, pointed, photo?.part);
    this.#outline(this.#marker, this.#chosen);
  }

  /** `part` is the part of the node's square to outline, if not all. */
  #outline(element, node, part) {
    element.hidden = !node;
    if (!node) return;
    const box = this.camera.boxOf(node);
    style(element, part ? within(box, part) : box);
  }

  /** Returns the `id` of the photo at a place and its `part` of the node, if every photo shows. */
  #photoAt(place) {
    const node = this.camera.showsEveryPhoto && this.camera.nodeAt(place);
    const { ids = [] } = (node && this.blocks.detailsOf(node)) || {};
    if (!ids.length) return null;
    const [x, y] = [place.x, place.y].map((at) => (at * 2 ** node.level) % 1);
    const parts = split(ids.length, this.camera.shape);
    const index = parts.findLastIndex(({ left, top }) => left <= x && top <= y);
    return { id: ids[index], part: parts[index] };
  }

  #pointAt(place) {
    if (place === this.#pointed) return;
    this.#pointed = place;
    this.#redraw();
  }

  /** Colour tiles lead down to their photos. */
  #choose(place) {
    const node = this.camera.nodeAt(place);
    if (node && this.camera.showsPhotos) this.onChoose(node);
    else if (node) this.camera.glideTo(place, 2);
  }

  #onKey(event) {
    const { camera } = this;
    const place = this.#pointed ?? camera.centre;
    if (event.ctrlKey || event.altKey) return;
    if (ARROWS[event.key]) this.#step(place, ...ARROWS[event.key]);
    else if (ZOOM_KEYS[event.key]) camera.glideTo(place, camera.zoom * ZOOM_KEYS[event.key]);
    else if (event.key === "Enter") this.#choose(place);
    else return;
    event.preventDefault();
  }

  #step(place, across, down) {
    const { level, row, column } = this.camera.nodeAt(place) ?? this.camera.nodeAt(MIDDLE);
    const within = (at) => clamp(at, 0, 2 ** level - 1);
    const node = { level, row: within(row + down), column: within(column + across) };
    const details = this.blocks.detailsOf(node);
    const where = `Row ${node.row + 1}, column ${node.column + 1}`;
    this.#spoken.textContent = details ? `${where}: ${counted(details.count, "photo")}` : where;
    this.#pointAt({ ...middleOf(node), isNode: true });
    this.camera.glideTo(this.#pointed);
  }
}
