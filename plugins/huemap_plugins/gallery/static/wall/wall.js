// The presentation of a list as a wall: every photo in a cell, arranged by colour or by look.

import { amended, go, isPlainClick, parameters } from "../address.js";
import { choice, clamp, el, iconButton } from "../dom.js";
import { followPointers } from "../gestures.js";
import { handlePhotoKey } from "../list/tile.js";
import { selection } from "../selection/selection.js";
import { isVideo, paintMark } from "../videos.js";
import { openInViewer } from "../viewer/link.js";
import { WallCamera } from "./camera.js";
import { Cursor } from "./cursor.js";
import { Sheets } from "./sheets.js";

const ARRANGEMENTS = { colour: "Colour", look: "Look" };
const ASPECTS = [0.3, 4];
// Most photos are wide, so cells lean that way.
const USUAL_CELL_SHAPE = 1.15;
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 1 / 2, PageUp: 2, PageDown: 1 / 2, 0: 0 };
// The frame of a selected cell is this share of its height, within these widths in pixels.
const [FRAME_SHARE, FRAME_WIDTHS] = [0.06, [3, 8]];
const WHITE_LINE = 2;
const SELECTED = "#1a66d2";

/** The wall draws a whole list on one canvas, and turns clicks and keys into moves and choices. */
export class Wall {
  // The wall fills in by itself while photos arrive, until someone uses it.
  isUntouched = true;
  // Each new layout has every preview decoded again, which must not slow the indexing.
  restMs = 4000;
  #list;
  #camera = new WallCamera(() => this.#onMove());
  #sheets = null;
  // This differs whenever the pixels of the wall would.
  #key = "";
  #aspect = null;
  // The cells that the keyboard and the pointer are on, and the photo in the first.
  #active = 0;
  #activeId = null;
  #pointed = -1;
  #frame = 0;
  #canvas = el("canvas");
  #keyboardCursor;
  #pointerCursor;
  #by = choice("Arrange the wall by", ARRANGEMENTS, (arrange) => go(amended({ arrange })));

  constructor(list, signal) {
    this.#list = list;
    this.signal = signal;
    this.#keyboardCursor = new Cursor(list, this.#camera, { isTabStop: true });
    this.#pointerCursor = new Cursor(list, this.#camera, { isTabStop: false });
    const layers = [this.#canvas, this.#keyboardCursor.element, this.#pointerCursor.element];
    this.element = el(".wall", { tabindex: -1, onkeydown: (event) => this.#onKey(event) }, layers);
    const zoom = (factor) => () => this.#zoom(factor, this.#camera.centre);
    this.controls = el(
      ".wall-controls",
      {},
      this.#by.element,
      iconButton("Zoom out", zoom(1 / 2), "minus", { "data-repeats": true }),
      iconButton("Zoom in", zoom(2), "plus", { "data-repeats": true }),
      iconButton("Show the whole wall", zoom(0), "whole"),
    );

    followPointers(this.element, this.#camera, {
      onPoint: (place) => this.#pointAt(place),
      onClick: (place, event) => this.#onClick(place, event),
      takesDrag: ({ target }) => !target.closest("button"),
    });
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      for (const part of [this.element, this.controls]) {
        part.addEventListener(type, () => (this.isUntouched = false));
      }
    }
    selection.onChange(() => this.#redraw(), signal);
    const sizes = new ResizeObserver(() => (this.#measure(), this.#draw()));
    sizes.observe(this.element);
    signal.addEventListener("abort", () => (sizes.disconnect(), this.#sheets?.close()));
  }

  get place() {
    return { ...this.#camera.centre, zoom: this.#camera.zoom, id: this.#activeId };
  }

  /** The shape is measured once, so that a resized window or a new selection moves no photo. */
  amend(request) {
    const { clientWidth, clientHeight } = this.element;
    const by = parameters().get("arrange") ?? "colour";
    this.#aspect ??= Number(clamp(clientWidth / clientHeight || 1, ...ASPECTS).toFixed(1));
    this.#by.show(by);
    return { ...request, wall: { by, aspect: this.#aspect / USUAL_CELL_SHAPE } };
  }

  show(place) {
    const { columns } = this.#list.value ?? {};
    const photos = columns ? this.#list.photos : [];
    const key = [columns, ...photos.map(({ id, picture }) => id + picture)].join();
    this.#measure();
    if (key !== this.#key) this.#replaceSheets(photos, columns || 1);
    this.#key = key;
    this.#sheets?.retry();
    if (place !== undefined)
      this.#camera.jumpTo(place?.zoom ? place : { x: 0, y: 0 }, place?.zoom ?? 1);
    const followed = this.#list.indexOf(place === undefined ? this.#activeId : place?.id);
    this.#activate(followed >= 0 ? followed : place === undefined ? this.#active : 0);
    this.#draw();
  }

  focus(id) {
    this.#focusAt(this.#list.indexOf(id));
  }

  #replaceSheets(photos, columns) {
    this.#camera.reshape({ rows: Math.ceil(photos.length / columns) || 1, columns });
    this.#sheets?.close();
    this.#sheets = photos.length ? new Sheets(photos, this.#camera, () => this.#redraw()) : null;
  }

  #activate(index) {
    this.#active = clamp(index, 0, this.#list.photos.length - 1);
    this.#activeId = this.#list.photos[this.#active]?.id;
    this.#keyboardCursor.show(this.#sheets ? this.#active : -1);
  }

  #focusAt(index) {
    if (!this.#list.photos[index]) return;
    this.#pointAt(null);
    this.#activate(index);
    this.#keyboardCursor.focus();
    this.#camera.reveal(index);
    this.#list.savePlace(this.place);
  }

  #measure() {
    const [width, height] = [this.element.clientWidth || 1, this.element.clientHeight || 1];
    const { room } = this.#camera;
    if (width !== room.width || height !== room.height)
      this.#camera.reshape({ room: { width, height } });
  }

  #onMove() {
    this.#redraw();
    if (this.#sheets) this.#list.savePlace(this.place);
  }

  #pointAt(place) {
    this.#pointed = place && this.#sheets ? this.#camera.cellAt(place) : -1;
    this.#pointerCursor.show(this.#pointed);
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => this.signal.aborted || this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const { room } = this.#camera;
    const [width, height] = [room.width, room.height].map((at) =>
      Math.round(at * devicePixelRatio),
    );
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
    }
    const pen = this.#canvas.getContext("2d");
    pen.clearRect(0, 0, width, height);
    this.element.ariaBusy = this.#sheets ? !this.#sheets.draw(pen) : false;
    if (!this.#sheets) return this.#pointAt(null);
    this.#markVideos(pen);
    this.#frameSelected(pen);
    this.#keyboardCursor.show(this.#active);
    this.#pointerCursor.show(this.#pointed);
  }

  #markVideos(pen) {
    const { cell, room, columns } = this.#camera;
    const [first, last] = [0, room.height].map((y) => Math.floor(this.#camera.placeAt(0, y).y));
    const { photos } = this.#list;
    pen.save();
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (let at = Math.max(first, 0) * columns; at < (last + 1) * columns && photos[at]; at++) {
      if (!isVideo(photos[at])) continue;
      paintMark(pen, { ...this.#camera.boxOf(at), ...cell }, photos[at].duration);
    }
    pen.restore();
  }

  /** A selected cell gets a blue frame with a white line inside, which shows on any photo. */
  #frameSelected(pen) {
    const { cell, room } = this.#camera;
    const boxes = [];
    this.#list.photos.forEach((photo, index) => {
      if (!selection.has(photo)) return;
      const { left, top } = this.#camera.boxOf(index);
      const isSeen =
        left < room.width && top < room.height && left > -cell.width && top > -cell.height;
      if (isSeen) boxes.push([left, top]);
    });
    const frame = clamp(FRAME_SHARE * cell.height, ...FRAME_WIDTHS);
    pen.save();
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const [colour, width] of [
      ["#fff", frame + WHITE_LINE],
      [SELECTED, frame],
    ]) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: width });
      for (const [left, top] of boxes) {
        pen.strokeRect(left + width / 2, top + width / 2, cell.width - width, cell.height - width);
      }
    }
    pen.restore();
  }

  #zoom(factor, place) {
    this.#camera.glideTo(place, this.#camera.zoom * factor);
  }

  #onClick(place, event) {
    const index = this.#camera.cellAt(place);
    const photo = this.#list.photos[index];
    if (!photo || event.target.closest("a, button")) return;
    this.#activate(index);
    this.#keyboardCursor.focus();
    if (isPlainClick(event)) openInViewer(photo.id);
    else selection.toggle(photo, event.shiftKey && this.#list.photos);
  }

  #onKey(event) {
    const { key, ctrlKey, altKey, metaKey } = event;
    const [at, { columns }, { photos }] = [this.#active, this.#camera, this.#list];
    const moves = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at - columns,
      ArrowDown: at + columns,
      Home: 0,
      End: photos.length - 1,
    };
    if (ctrlKey || altKey || metaKey || !this.#sheets) return;
    if (key in moves) this.#focusAt(moves[key]);
    else if (handlePhotoKey(event, photos[at], photos));
    else if (key in ZOOM_KEYS) this.#zoom(ZOOM_KEYS[key], this.#camera.middleOf(at));
    else return;
    event.preventDefault();
  }
}
