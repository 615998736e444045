// The frame around the views, and the choice of the one that the address names.

import { go, link, onAddress, parameters, viewName } from "./address.js";
import { el, fill, icon, iconButton } from "./dom.js";
import { choosePicture } from "./intake.js";
import { beat, onPulse, pulse } from "./pulse.js";
import { updateViewer } from "./viewer.js";
import { counted } from "./words.js";

// Each is views/NAME.js, whose `mount(main, signal)` returns what to call with every new address.
const VIEWS = {
  map: "Map",
  search: "Colour",
  similar: "Similar",
  copies: "Copies",
  duplicates: "Duplicates",
  library: "Library",
};
// Reached from a photo.
const WITHOUT_TAB = ["copies"];
const HOME = "map";

const main = document.querySelector("main");
const tabs = Object.entries(VIEWS)
  .filter(([name]) => !WITHOUT_TAB.includes(name))
  .map(([name, label]) => el("a", { "data-view": name }, label));
const summary = el("a.summary", { href: "library" });
const text = el("input", {
  type: "search",
  "aria-label": "Search by colour or keyword",
  placeholder: "teal, 60% blue 20% orange, beach…",
  autocomplete: "off",
  spellcheck: "false",
});
let shown = null;
let shownText = null;

function wantedView() {
  if (pulse?.status.roots.length === 0) return "library";
  return Object.hasOwn(VIEWS, viewName()) ? viewName() : HOME;
}

async function route() {
  const name = wantedView();
  const { mount } = await import(`./views/${name}.js`);
  if (name !== wantedView()) return route();
  if (shown?.name !== name) {
    shown?.ending.abort();
    const ending = new AbortController();
    main.className = `${name}-view`;
    shown = { name, ending, update: mount(fill(main), ending.signal) };
  }
  const given = parameters();
  // What is being typed stays, unless the query itself has changed.
  if (shownText !== given.get("q")) text.value = (shownText = given.get("q")) ?? "";
  document.title = `${given.get("q") || VIEWS[name]} – Huemap`;
  for (const tab of tabs) {
    tab.href = link(tab.dataset.view);
    tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  }
  shown.update(given);
  updateViewer(given.get("photo"));
}

function search(event) {
  event.preventDefault();
  go(link("search", { q: text.value.trim() }));
}

fill(
  document.querySelector("header"),
  el(
    "a.brand",
    { href: HOME },
    el("img", { src: import.meta.resolve("./icon.svg"), alt: "" }),
    el("b", {}, "Huemap"),
  ),
  el("nav", { "aria-label": "Views" }, tabs),
  el(
    "form",
    { role: "search", onsubmit: search },
    icon("search"),
    text,
    iconButton("Search with a picture", choosePicture, "picture"),
  ),
  summary,
);

onPulse(() => {
  const { photos, complete, paused, roots } = pulse.status;
  const state = paused ? " · paused" : complete ? "" : " · indexing";
  summary.textContent = roots.length ? counted(photos, "photo") + state : "";
  summary.hidden = !roots.length;
  if (shown && shown.name !== wantedView()) route();
});
onAddress(route);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  text.select();
});
route();
beat();
