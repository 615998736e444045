// The whole library as a map, and the photos of one node beside it.

import { amended, go, parameters, remember, scopeOf } from "../address.js";
import { ask } from "../api.js";
import { button, choice, el, fill, iconButton } from "../dom.js";
import { Filters } from "../filters.js";
import { middleOf } from "../map/camera.js";
import { Stage } from "../map/stage.js";
import { whenStale } from "../pulse.js";
import { Results } from "../results/results.js";
import { addressSwitch } from "../switch.js";
import { counted, sentence } from "../words.js";

const MAPS = {
  colour: "Colour",
  look: "Look",
};
const BACKDROP_LEVEL = 5;
// A photo is shown at the level where its node holds about this many.
const NEIGHBOURS = 10;
// Between two repaintings, while photos pour in.
const REST_MS = 3000;
const REMEMBER_MS = 250;

export function mount(main, signal) {
  const view = new MapView(main, signal);
  return (given) => view.update(given);
}

class MapView {
  // The map that is wanted, and what the daemon last said of it.
  #request = null;
  #loaded = null;
  // The camera as the address has it.
  #position;
  #isTouched = false;
  #sought = null;
  #timer = 0;
  #restUntil = 0;
  #message = el(".message", { role: "status" });
  #title = el("h1");
  #fresher = button("Show the newer map", () => this.#load(), null, { hidden: true });
  #by = choice("Arrange by", MAPS, (by) =>
    go(amended({ by, at: null, node: null, position: null })),
  );
  #borders = addressSwitch(
    "borders",
    "Borders",
    "The U-matrix: bright where neighbours are unlike",
  );

  constructor(main, signal) {
    Object.assign(this, { main, signal });
    const choose = ({ level, row, column }) => go(amended({ node: `${level},${row},${column}` }));
    const close = () => (go(amended({ node: null })), this.stage.surface.focus());
    this.stage = new Stage(choose, () => this.#rememberPosition(), signal);
    this.camera = this.stage.camera;
    this.filters = new Filters(signal, { open: false });
    this.results = new Results(signal, (photos) => {
      this.filters.offer(photos);
      if (!photos.length) return;
      this.results.grid.focus(this.results.grid.indexOf(this.#sought), { focusVisible: true });
      this.#sought = null;
    });
    this.panel = el(
      "aside.node",
      { "aria-label": "Photos of the node", hidden: true },
      el(".title", {}, this.#title, iconButton("Close the node", close, "close")),
      this.results.element,
    );
    this.stage.element.append(this.#message, el(".fresher", {}, this.#fresher));
    const tools = [
      this.#by.element,
      this.#borders.element,
      this.filters.element,
      this.stage.controls,
    ];
    this.area = el(".area", {}, this.stage.element, this.panel);
    fill(main, el(".tools", {}, tools), this.area);
    this.camera.measure(this.area);

    const sizes = new ResizeObserver(() => this.camera.measure(this.area));
    sizes.observe(this.stage.surface);
    signal.addEventListener("abort", () => sizes.disconnect());
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      this.stage.surface.addEventListener(type, () => (this.#isTouched = true));
    }
    this.markStale = whenStale(() => this.#recheck(), signal);
  }

  update(given) {
    const request = { by: given.get("by") ?? "colour", scope: scopeOf(given) };
    this.#by.show(request.by);
    this.main.classList.toggle("borders", this.#borders.follow(given));
    this.filters.update(given);
    if (JSON.stringify(request) !== JSON.stringify(this.#request)) {
      this.#request = request;
      this.#load();
    } else if (this.#loaded?.request === this.#request) {
      this.#follow(given);
    }
  }

  async #fetch() {
    const request = this.#request;
    const atLevel = (level) => ask({ type: "map_nodes", ...request, level }, this.signal);
    const { levels } = await atLevel(1);
    const { nodes, complete } = await atLevel(Math.min(levels, BACKDROP_LEVEL));
    if (!complete) this.markStale();
    const photos = nodes.reduce((sum, { count }) => sum + count, 0);
    return { request, levels, nodes, complete, photos };
  }

  async #load() {
    const request = this.#request;
    const loaded = await this.#fetch().catch((error) => ({ error }));
    if (request === this.#request && !this.signal.aborted) this.#present(loaded);
  }

  #present(loaded) {
    const { error, request, levels, nodes, complete, photos } = (this.#loaded = loaded);
    const none = complete ? "no photos here" : "photos will appear here as they are indexed";
    this.#say(!photos && (error?.message ?? none));
    this.#fresher.hidden = true;
    if (error) return;
    this.camera.levels = levels;
    this.camera.measure(this.area);
    this.stage.show(request, nodes);
    this.#follow(parameters());
  }

  #say(message) {
    fill(this.#message, message && el("p", {}, sentence(message)));
  }

  /** The map fills in by itself until someone uses it; from then on, it changes when asked. */
  async #recheck() {
    this.stage.blocks.retry();
    this.camera.measure(this.area);
    if (!this.#fresher.hidden) return;
    if (this.#loaded?.photos && performance.now() < this.#restUntil) return this.markStale();
    this.#restUntil = performance.now() + REST_MS;
    const loaded = await this.#fetch().catch(() => null);
    if (loaded?.request !== this.#request || this.signal.aborted) return;
    const isInUse = this.#loaded?.photos && (this.#isTouched || !this.panel.hidden);
    const isSame = JSON.stringify(loaded.nodes) === JSON.stringify(this.#loaded?.nodes);
    if (isSame && loaded.photos) return;
    if (isInUse) this.#fresher.hidden = false;
    else this.#present(loaded);
  }

  #follow(given) {
    if (given.has("at")) return this.#find(given.get("at"), Number(given.get("level")) || null);
    const [level, row, column] = numbersIn(given.get("node"));
    this.#showNode(column >= 0 ? { level, row, column } : null);
    if (given.get("position") === this.#position) return;
    this.#position = given.get("position");
    const fromCommand = given.has("level") ? this.camera.zoomFor(Number(given.get("level"))) : 1;
    const [x = 0.5, y = 0.5, zoom = fromCommand || 1] = numbersIn(this.#position);
    this.camera.jumpTo({ x, y }, zoom);
  }

  /** Turn "at this photo" into the address of its node. */
  async #find(photo, wanted) {
    try {
      const request = { type: "map_at", ...this.#request, photo, level: wanted, limit: NEIGHBOURS };
      const { nodes, level } = await ask(request, this.signal);
      const node = nodes.find((each) => each.level === level);
      const position = positionOf(middleOf(node), this.camera.zoomFor(level));
      const fields = {
        at: null,
        level: null,
        node: `${level},${node.row},${node.column}`,
        position,
      };
      if (parameters().get("at") !== photo) return;
      this.#sought = photo;
      go(amended(fields), { replace: true });
    } catch (error) {
      this.#say(error.message);
    }
  }

  async #showNode(node) {
    const shown = (this.node = node);
    this.panel.hidden = !node;
    this.camera.measure(this.area);
    this.stage.mark(node);
    this.results.show(node && { type: "node_photos", ...this.#request, ...node });
    if (!node) return;
    const window = { row: node.row, column: node.column, rows: 1, columns: 1 };
    const request = { type: "map_nodes", ...this.#request, level: node.level, window };
    const { nodes } = await ask(request).catch(() => ({ nodes: [] }));
    if (shown === this.node) this.#title.textContent = counted(nodes[0]?.count ?? 0, "photo");
  }

  #rememberPosition() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.signal.aborted || this.#position === undefined) return;
      this.#position = positionOf(this.camera.centre, this.camera.zoom);
      remember({}, { position: this.#position, level: null });
    }, REMEMBER_MS);
  }
}

const positionOf = ({ x, y }, zoom) => [x, y, zoom].map((part) => Number(part.toFixed(4))).join();

const numbersIn = (text) => text?.split(",").map(Number).filter(Number.isFinite) ?? [];
