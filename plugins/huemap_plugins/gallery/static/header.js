// The header: the tabs, the search box, and the library's size or the progress of indexing.

import { amended, go, link, parameters, viewName } from "./address.js";
import { el, fill, icon, iconButton } from "./dom.js";
import { exampleTexts } from "./examples.js";
import { counted, durationOf } from "./format.js";
import { isCovered, isTyping } from "./input.js";
import { Resource } from "./resource.js";
import { latest, onStatus } from "./status.js";
import { choosePicture } from "./uploads.js";

const EXAMPLES_REST_MS = 15_000;

const tabs = el("nav", { "aria-label": "Views" });
const summaryText = el("span");
const bar = el("progress", { max: 100, "aria-label": "Indexing" });
const summary = el("a.summary", { href: "library", hidden: true }, summaryText, bar);
const box = el("input", {
  type: "search",
  "aria-label": "Search by colour, word or year",
  placeholder: "Search…",
  autocomplete: "off",
  spellcheck: "false",
});
let shownQuery = null;

/** Returns what is in the search box, whether or not it has been entered. */
export const typedText = () => box.value.trim();

/** Searches for the text. The search view's own switches stay as they are. */
export function searchFor(q, options = { anew: true }) {
  box.value = q;
  go(viewName() === "search" ? amended({ q }) : link("search", { q }), options);
}

export function mountHeader(views, home) {
  const listed = Object.entries(views).filter(([, { hasTab }]) => hasTab);
  const logo = el("img", { src: import.meta.resolve("./icon.svg"), alt: "" });
  const onsubmit = (event) => (event.preventDefault(), searchFor(typedText()));
  const upload = iconButton("Search with a picture", choosePicture, "picture");
  fill(
    document.querySelector("header"),
    el("a.brand", { href: home }, logo, el("b", {}, "Huemap")),
    fill(
      tabs,
      listed.map(([name, { title }]) => el("a", { "data-view": name }, title)),
    ),
    el("form", { role: "search", onsubmit }, icon("search"), box, upload),
    summary,
  );
  onStatus(showSummary);
  const examples = new Resource(new AbortController().signal, {
    load: exampleTexts,
    onChange: () => (box.placeholder = `${examples.value?.join(", ") || "Search"}…`),
    restMs: EXAMPLES_REST_MS,
  });
  onStatus(() => examples.wanted || examples.set({}));
}

export function updateHeader(currentTab) {
  // What is being typed stays, unless the query itself has changed.
  const query = parameters().get("q");
  if (shownQuery !== query) box.value = (shownQuery = query) ?? "";
  for (const tab of tabs.children) {
    tab.href = link(tab.dataset.view);
    tab.ariaCurrent = tab.dataset.view === currentTab ? "page" : null;
  }
}

function showSummary() {
  const { status, progress } = latest;
  summary.hidden = !status.roots.length;
  bar.hidden = !progress;
  bar.value = progress?.percent ?? 0;
  const parts = [counted(status.photos, "photo"), ...activityOf(status, progress)];
  summaryText.textContent = parts.filter(Boolean).join(" · ");
}

function activityOf({ paused, complete, problem }, progress) {
  const done = progress && `${progress.percent}% indexed`;
  if (paused) return [done, "paused"];
  if (complete) return [];
  if (problem) return [done, "indexing has stopped"];
  const seconds = progress?.seconds_left;
  return [done ?? "indexing", seconds && `${durationOf(seconds)} left`];
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event) || isCovered()) return;
  event.preventDefault();
  box.focus();
  box.select();
});
