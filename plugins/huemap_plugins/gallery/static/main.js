// The start of the page, and the choice of the view that the address names.

import { onAddress, parameters, viewName } from "./address.js";
import { fill } from "./dom.js";
import "./dragging.js";
import { mountHeader, updateHeader } from "./header.js";
import { selection as selected } from "./selection/selection.js";
import { updateTray } from "./selection/tray.js";
import { latest, onStatus, pollStatus } from "./status.js";
import { replaceEarlierTab } from "./tabs.js";
import { updateViewer } from "./viewer/viewer.js";
// Every view is loaded now. One fetched later could come from whoever had the port by then.
import * as copies from "./views/copies.js";
import * as dismissed from "./views/dismissed.js";
import * as duplicates from "./views/duplicates.js";
import * as library from "./views/library.js";
import * as map from "./views/map.js";
import * as search from "./views/search.js";
import * as selection from "./views/selection.js";
import * as similar from "./views/similar.js";
import * as sketch from "./views/sketch.js";
import * as unique from "./views/unique.js";
import * as wall from "./views/wall.js";

// A view's `mount(main, signal)` returns the function to call with each address's parameters.
// A view without a tab may be `under` another's.
const VIEWS = {
  map: { ...map, title: "Map", hasTab: true },
  wall: { ...wall, title: "Wall", hasTab: true },
  search: { ...search, title: "Colour", hasTab: true },
  sketch: { ...sketch, title: "Sketch", hasTab: true },
  similar: { ...similar, title: "Similar", hasTab: true },
  duplicates: { ...duplicates, title: "Duplicates", hasTab: true },
  library: { ...library, title: "Library", hasTab: true },
  copies: { ...copies, title: "Copies" },
  dismissed: { ...dismissed, title: "Not copies", under: "duplicates" },
  unique: { ...unique, title: "Unique files", under: "duplicates" },
  selection: { ...selection, title: "Selection" },
};
const HOME = "map";

const main = document.querySelector("main");
let shown = null;

function wantedView() {
  if (latest?.status.roots.length === 0) return "library";
  return Object.hasOwn(VIEWS, viewName()) ? viewName() : HOME;
}

function route() {
  const [name, given] = [wantedView(), parameters()];
  if (shown?.name !== name) {
    shown?.controller.abort();
    const controller = new AbortController();
    main.className = `${name}-view`;
    shown = { name, controller, update: VIEWS[name].mount(fill(main), controller.signal) };
  }
  document.title = `${given.get("q") || VIEWS[name].title} – Huemap`;
  updateHeader(VIEWS[name].under ?? name);
  shown.update(given);
  updateTray();
  updateViewer();
}

replaceEarlierTab();
mountHeader(VIEWS, HOME);
updateHeader(wantedView());
// The first status comes before the first answers, so that no change falls between them.
await pollStatus();
selected.start();
onAddress(route);
onStatus(() => shown?.name === wantedView() || route());
if (!shown) route();
