// The wall's pixels. Square blocks of cells are fetched as sheets, at the detail that the zoom needs.

import { askPicture, render } from "../api.js";
import { idsOf } from "../photos.js";

// A sheet has `span` cells a side, each `side` pixels high. The daemon paints these from previews.
const FROM_PREVIEWS = [
  { side: 16, span: 24 },
  { side: 32, span: 16 },
  { side: 64, span: 8 },
  { side: 128, span: 4 },
  { side: 192, span: 3 },
];
// These are read from the photos themselves, once a cell is taller than this, in device pixels.
const FROM_PHOTOS = [512, 1024, 2048].map((side) => ({ side, span: 1 }));
const LARGEST_PREVIEW = 240;
const LONGEST_SIDE = 6000;
// A sheet may be enlarged by this much before the next finer one is fetched.
const ENLARGEMENT = 1.1;
// A tile's shape is a power of this, so that resizing the window does not fetch sheets at every step.
const SHAPE_STEP = 1.03;
const AT_ONCE = 3;
// Sheets this near the screen, in pixels, are made ready.
const MARGIN = 200;
const KEPT_PIXELS = 24_000_000;

/** The sheets draw one wall, and keep what was lately on the screen, up to a limit. */
export class Sheets {
  // These are in the order in which they were last wanted.
  #sheets = new Map();
  #loading = 0;
  #ending = new AbortController();
  #colours;

  constructor(photos, camera, onReady) {
    Object.assign(this, { photos, camera, onReady });
    const { columns, rows } = camera;
    this.#colours = new OffscreenCanvas(columns, rows);
    const pen = this.#colours.getContext("2d");
    photos.forEach(({ colour }, at) => {
      pen.fillStyle = colour;
      pen.fillRect(at % columns, Math.floor(at / columns), 1, 1);
    });
  }

  /** Draws in device pixels, and returns whether everything on the screen has its full detail. */
  draw(pen) {
    const levels = this.#levels();
    const [finest, near] = [this.#within(levels.at(-1), 0), this.#within(levels[0], MARGIN)];
    const isSharp = finest.every(({ bitmap }) => bitmap);
    if (!isSharp) this.#drawStandIns(pen, finest);
    for (const sheet of finest) if (sheet.bitmap) this.#drawSheet(pen, sheet);
    const wanted = [...new Set([...near, ...finest])];
    const unstarted = wanted.filter(({ isStarted }) => !isStarted);
    for (const sheet of unstarted.slice(0, AT_ONCE - this.#loading)) this.#load(sheet);
    this.#dropUnused(wanted);
    return finest.every(({ bitmap, hasFailed }) => bitmap || hasFailed);
  }

  /** Lets the sheets that failed be fetched again. */
  retry() {
    for (const [key, { hasFailed }] of this.#sheets) if (hasFailed) this.#sheets.delete(key);
  }

  /** Frees the pixels now, and not at the next garbage collection. */
  close() {
    this.#ending.abort();
    for (const { bitmap } of this.#sheets.values()) bitmap?.close();
  }

  /** Returns the level of previews, and after it that of photos if previews are too small. */
  #levels() {
    const pixels = this.camera.cell.height * devicePixelRatio;
    const fitting = (levels) =>
      levels.find(({ side }) => side * ENLARGEMENT >= pixels) ?? levels.at(-1);
    return [FROM_PREVIEWS, ...(pixels > LARGEST_PREVIEW ? [FROM_PHOTOS] : [])].map(fitting);
  }

  /** Returns a level's sheets within a margin around the screen, the most central first. */
  #within({ side, span }, margin) {
    const { camera } = this;
    const first = camera.placeAt(-margin, -margin);
    const last = camera.placeAt(camera.room.width + margin, camera.room.height + margin);
    const start = (at) => Math.max(Math.floor(at / span), 0) * span;
    const shape = SHAPE_STEP ** Math.round(Math.log(camera.shape) / Math.log(SHAPE_STEP));
    const size = { width: Math.round(side * shape), height: side };
    const found = [];
    for (let row = start(first.y); row < Math.min(last.y, camera.rows); row += span) {
      for (let column = start(first.x); column < Math.min(last.x, camera.columns); column += span) {
        if (row * camera.columns + column >= this.photos.length) continue;
        const key = `${size.width} ${side} ${row} ${column}`;
        const sheet = this.#sheets.get(key) ?? { side, size, span, row, column };
        this.#sheets.delete(key);
        this.#sheets.set(key, sheet);
        found.push(sheet);
      }
    }
    const { x, y } = camera.centre;
    const offCentre = ({ row, column }) => Math.hypot(column + span / 2 - x, row + span / 2 - y);
    return found.sort((a, b) => offCentre(a) - offCentre(b));
  }

  /** Where a sheet has not come yet, each cell's colour shows, and any other sheet of that part. */
  #drawStandIns(pen, wanted) {
    const { rows, columns } = this.camera;
    pen.save();
    pen.beginPath();
    for (const { bitmap, column, row, span } of wanted) {
      if (!bitmap) pen.rect(...this.#pixelsOf(column, row, span, span));
    }
    pen.clip();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#colours, ...this.#pixelsOf(0, 0, columns, rows));
    pen.imageSmoothingEnabled = true;
    const others = [...this.#sheets.values()].filter((s) => s.bitmap && !wanted.includes(s));
    for (const sheet of others.sort((a, b) => a.side - b.side)) this.#drawSheet(pen, sheet);
    pen.restore();
  }

  /** A sheet is drawn row by row only where the wall's last row is short. */
  #drawSheet(pen, { bitmap, size, row, column, columns, count }) {
    const [full, rest] = [Math.floor(count / columns), count % columns];
    for (const [top, width, height] of [
      [0, columns, full],
      [full, rest, 1],
    ]) {
      const source = [0, top * size.height, width * size.width, height * size.height];
      const target = this.#pixelsOf(column, row + top, width, height);
      if (width && height) pen.drawImage(bitmap, ...source, ...target);
    }
  }

  /** Returns whole device pixels, so that neighbours meet without a seam. */
  #pixelsOf(column, row, columns, rows) {
    const { left, top, cell } = this.camera;
    const x = (cells) => Math.round((left + cells * cell.width) * devicePixelRatio);
    const y = (cells) => Math.round((top + cells * cell.height) * devicePixelRatio);
    return [x(column), y(row), x(column + columns) - x(column), y(row + rows) - y(row)];
  }

  async #load(sheet) {
    const { size, span, row, column } = sheet;
    const { signal } = this.#ending;
    const columns = Math.min(span, this.camera.columns - column);
    const starts = Array.from(
      { length: span },
      (_, at) => (row + at) * this.camera.columns + column,
    );
    const photos = starts.flatMap((start) => this.photos.slice(start, start + columns));
    Object.assign(sheet, { isStarted: true, columns, count: photos.length });
    this.#loading++;
    try {
      const fetched =
        span > 1 ? tilesOf(photos, columns, size, signal) : largeTile(photos[0], size, signal);
      sheet.bitmap = await fetched;
    } catch {
      // What lies beneath shows instead, and the banner says what is wrong.
      sheet.hasFailed = true;
    }
    this.#loading--;
    if (signal.aborted) sheet.bitmap?.close();
    else this.onReady();
  }

  #dropUnused(wanted) {
    const pixelsOf = ({ bitmap }) => (bitmap ? bitmap.width * bitmap.height : 0);
    let pixels = [...this.#sheets.values()].reduce((sum, sheet) => sum + pixelsOf(sheet), 0);
    for (const [key, sheet] of this.#sheets) {
      const isSpare = !sheet.isStarted || (sheet.bitmap && pixels > KEPT_PIXELS);
      if (!isSpare || wanted.includes(sheet)) continue;
      pixels -= pixelsOf(sheet);
      sheet.bitmap?.close();
      this.#sheets.delete(key);
    }
  }
}

async function tilesOf(photos, columns, size, signal) {
  const request = { type: "tiles", ids: idsOf(photos), columns, ...size };
  return createImageBitmap(await askPicture(request, signal));
}

/** Returns the middle of the photo itself. */
async function largeTile({ id, width, height }, size, signal) {
  const needed = Math.max(size.width / width, size.height / height) * Math.max(width, height);
  const longSide = Math.min(Math.ceil(needed || size.width), LONGEST_SIDE);
  const whole = await createImageBitmap(await render(id, longSide, signal));
  const scale = Math.min(whole.width / size.width, whole.height / size.height);
  const crop = [size.width, size.height].map((side) => Math.max(Math.round(scale * side), 1));
  const corner = [(whole.width - crop[0]) >> 1, (whole.height - crop[1]) >> 1];
  const resized = { resizeWidth: size.width, resizeHeight: size.height, resizeQuality: "medium" };
  return createImageBitmap(whole, ...corner, ...crop, resized).finally(() => whole.close());
}
