// The whole library as a map, and the photos of one node beside it.

import { amended, go, parameters, remember, remembered } from "../address.js";
import { ask } from "../api.js";
import { choice, el, fill, fillIfChanged, iconButton } from "../dom.js";
import { paragraph, warning } from "../errors.js";
import { NO_FILTERS, checkScope, isFiltered, scopeOf } from "../filters/filters.js";
import { FilterPanel, clearFiltersButton } from "../filters/panel.js";
import { namesOf } from "../format.js";
import { onEscape } from "../input.js";
import { ListPanel } from "../list/panel.js";
import { middleOf } from "../map/camera.js";
import { locate, nodePage } from "../map/locating.js";
import { MapSurface } from "../map/surface.js";
import { Resource, newerButton } from "../resource.js";
import { addressSwitch } from "../switch.js";
import { toast } from "../toast.js";

const MAPS = {
  colour: "Colour",
  look: "Look",
};
const BACKDROP_LEVEL = 5;
// The least time between two repaintings, while photos pour in.
const REST_MS = 3000;
const REMEMBER_MS = 250;
const NO_NODE = { at: null, node: null, pointed: null };

export function mount(main, signal) {
  const view = new MapView(main, signal);
  return (given) => view.update(given);
}

/** The view keeps the map, its camera and the node's panel in step with the address. */
class MapView {
  #map;
  #locator;
  #painted = null;
  // The camera as the address has it.
  #position;
  #isTouched = false;
  #timer = 0;
  #message = el(".message", { role: "status" });
  #notice = el(".notice", { role: "alert" });
  #newer = newerButton("Show the newer map", () => this.#map.refresh());
  #by = choice("Arrange by", MAPS, (by) => go(amended({ by, position: null, ...NO_NODE })));
  #borders = addressSwitch(
    "borders",
    "Borders",
    "The U-matrix: bright where neighbours are unlike",
  );

  constructor(main, signal) {
    Object.assign(this, { main, signal });
    this.#map = new Resource(signal, {
      load: loadMap,
      onChange: () => this.#draw(),
      holdBack: (shown, fresh) => this.#holdBack(shown, fresh),
      restMs: REST_MS,
    });
    this.#locator = new Resource(signal, { load: locate, onChange: () => this.#goToLocated() });
    const choose = (node) => go(amended({ ...NO_NODE, node: textOfNode(node) }));
    this.surface = new MapSurface(choose, () => this.#rememberPosition(), signal);
    this.camera = this.surface.camera;
    const close = iconButton("Close the node", () => this.#closeNode(), "close");
    this.photos = new ListPanel(signal, { fetchPage: nodePage, controls: close });
    const named = { "aria-label": "Photos of the node", hidden: true };
    this.panel = el("aside.node", named, this.photos.element);
    onEscape(() => this.#closeNode(), signal);
    this.filters = new FilterPanel(signal, { isMenu: true });

    this.surface.element.append(this.#message, this.#newer);
    const tools = [this.#by, this.#borders, this.filters].map(({ element }) => element);
    this.area = el(".area", {}, this.surface.element, this.panel);
    fill(main, el(".tools", {}, tools, this.surface.controls), this.#notice, this.area);
    this.camera.measure(this.area);

    const sizes = new ResizeObserver(() => this.camera.measure(this.area));
    sizes.observe(this.surface.viewport);
    signal.addEventListener("abort", () => sizes.disconnect());
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      this.surface.viewport.addEventListener(type, () => (this.#isTouched = true));
    }
  }

  update(given) {
    const request = { by: given.get("by") ?? "colour", scope: scopeOf(given) };
    this.#by.show(request.by);
    this.main.classList.toggle("borders", this.#borders.follow(given));
    this.filters.update(given);
    this.#map.set(request);
    const [photo, level] = [given.get("at"), Number(given.get("level")) || null];
    this.#locator.set(photo ? { ...request, photo, level } : null);
    this.#showNode(given, request);
    this.#moveCamera(given);
  }

  /** The map fills in by itself until someone uses it. From then on, it changes when asked. */
  #holdBack(shown, fresh) {
    const isInUse = shown.photos && (this.#isTouched || !this.panel.hidden);
    return isInUse && JSON.stringify(shown.nodes) !== JSON.stringify(fresh.nodes) ? shown : null;
  }

  #draw() {
    const { request, value, error, hasNewer } = this.#map;
    const none = value?.complete ? "no photos here" : "photos will appear here as they are indexed";
    const reason = !value?.photos && (error?.message ?? none);
    const offersClearing = isFiltered(request.scope);
    fillIfChanged(this.#message, [reason, offersClearing], () =>
      reason ? [paragraph(reason), offersClearing && clearFiltersButton()] : null,
    );
    this.#newer.hidden = !hasNewer;
    if (!value || value === this.#painted) return this.surface.retry();
    this.#painted = value;
    Object.assign(this.camera, { levels: value.levels, fullest: value.fullest || 1 });
    this.camera.measure(this.area);
    this.surface.show(request, value.nodes);
    this.#moveCamera(parameters());
  }

  #moveCamera(given) {
    const wanted = `${given.get("position")} ${given.get("level")}`;
    if (!this.#map.value || this.#map.isLoading || wanted === this.#position) return;
    this.#position = wanted;
    const forLevel = given.has("level") ? this.camera.zoomFor(Number(given.get("level"))) : 1;
    const [x = 0.5, y = 0.5, zoom = forLevel || 1] = numbersIn(given.get("position"));
    this.camera.jumpTo({ x, y }, zoom);
  }

  /** Turns "at this photo" into the address of its node. */
  #goToLocated() {
    const { value, error, isLoading } = this.#locator;
    fill(this.#notice, warning(error?.message));
    if (!value || isLoading) return;
    const { node, photo, isOutsideScope } = value;
    const place = {
      node: textOfNode(node),
      level: node.level,
      position: textOfPlace(middleOf(node)),
    };
    const fields = { at: null, pointed: photo.uri && photo.id, ...place };
    go(amended({ ...fields, ...(isOutsideScope && NO_FILTERS) }), { replace: true });
    if (isOutsideScope) toast(`Cleared the filters, which would hide ${namesOf([photo])}`);
  }

  #showNode(given, request) {
    const [level, row, column] = numbersIn(given.get("node"));
    const node = column >= 0 ? { level, row, column } : null;
    const [pointed, isReturning] = [given.get("pointed"), Boolean(remembered().place)];
    this.panel.hidden = !node;
    this.camera.measure(this.area);
    this.surface.mark(node);
    this.photos.show(node && { type: "node_photos", ...request, ...node, pointed });
    if (!node || !pointed) return;
    const { list } = this.photos;
    const reveal = (photo) => photo && !isReturning && list.focus(photo.id);
    list.find(({ id }) => id === pointed).then(reveal, () => {});
  }

  /** Returns whether a node was open. */
  #closeNode() {
    if (this.panel.hidden) return false;
    go(amended(NO_NODE));
    this.surface.viewport.focus();
    return true;
  }

  #rememberPosition() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const isSettled = this.#map.value && !this.#map.isLoading && !this.#locator.wanted;
      if (this.signal.aborted || !isSettled) return;
      const position = textOfPlace(this.camera.centre, this.camera.zoom);
      this.#position = `${position} null`;
      remember({}, { position, level: null });
    }, REMEMBER_MS);
  }
}

async function loadMap(request) {
  checkScope(request.scope);
  const atLevel = (level, window) => ask({ type: "map_nodes", ...request, level, window });
  const { levels } = await atLevel(1);
  const { nodes, complete } = await atLevel(Math.min(levels, BACKDROP_LEVEL));
  const { fullest } = await atLevel(levels, { row: 0, column: 0, rows: 1, columns: 1 });
  const photos = nodes.reduce((sum, { count }) => sum + count, 0);
  return { levels, nodes, complete, fullest, photos };
}

const textOfNode = ({ level, row, column }) => [level, row, column].join();

const textOfPlace = ({ x, y }, ...zoom) =>
  [x, y, ...zoom].map((part) => Number(part.toFixed(4))).join();

const numbersIn = (text) => text?.split(",").map(Number).filter(Number.isFinite) ?? [];
