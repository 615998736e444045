// The folders, how far indexing has come, the subject model, and the files that were skipped.

import { link } from "../address.js";
import { ask, post } from "../api.js";
import { button, el, fill, fillIfChanged, icon, section } from "../dom.js";
import { paragraph, warning } from "../errors.js";
import { counted, folderOf, nameOf, pathOf } from "../format.js";
import { Resource } from "../resource.js";
import { hasSubjectModel, latest, onStatus, pollStatus } from "../status.js";
import { reporting } from "../toast.js";

const MOST_SKIPPED = 500;
const MOST_SUFFIXES = 8;

export function mount(main, signal) {
  const parts = ["head", "progress", "folders", "model", "skipped"].map((name) => el(`.${name}`));
  const [head, progress, folders, model, skipped] = parts;
  fill(main, el(".sheet", {}, parts));
  const draw = (part, render, ...facts) => fillIfChanged(part, facts, () => render(...facts));
  const files = new Resource(signal, { load: (request) => ask(request), onChange: drawSkipped });
  function drawSkipped() {
    draw(skipped, skippedList, files.value?.skipped, latest?.status.skipped, files.error?.message);
  }

  onStatus(() => {
    const { status, pictures } = latest;
    const { roots, paused, complete, problem, warnings } = status;
    if (roots.length) draw(head, heading, paused, complete, problem, warnings);
    else draw(head, welcome, pictures, problem);
    draw(progress, bars, status);
    draw(folders, folderList, roots, status.unindexed);
    draw(model, subjectModel, roots.length > 0, hasSubjectModel());
    files.set(status.skipped ? { type: "skipped", limit: MOST_SKIPPED } : null);
    drawSkipped();
  }, signal);
  return () => {};
}

const thenPoll = (action) => reporting(() => action().then(pollStatus));

const command = (before) => el("p", {}, before, el("code", {}, "huemap add DIR"), ".");

function welcome(pictures, problem) {
  const add = thenPoll(() => post("add-pictures"));
  return el(
    ".welcome",
    {},
    el("img", { src: import.meta.resolve("../icon.svg"), alt: "" }),
    el("h1", {}, "Find photos by how they look"),
    el("p", {}, "Your photos are never changed, and nothing leaves this computer."),
    pictures && button(`Add ${pathOf(pictures)}`, add, "folder", { "data-main": true }),
    command(pictures ? "For another folder, run " : "To begin, run "),
    warning(problem),
  );
}

function heading(paused, complete, problem, warnings) {
  const toggle = thenPoll(() => ask({ type: paused ? "resume" : "pause" }));
  const control = (paused || !complete) && button(paused ? "Resume" : "Pause", toggle);
  return [el(".title", {}, el("h1", {}, "Library"), control), [problem, ...warnings].map(warning)];
}

function bars({ roots, photos, pending, unsearchable, offline, complete, paused }) {
  const total = Math.max(photos + unsearchable, pending);
  const state = paused ? "indexing is paused" : complete ? "up to date" : "indexing";
  const facts = [counted(photos, "photo"), offline && `${offline.toLocaleString()} offline`, state];
  const bar = (label, left) =>
    el(
      "label",
      {},
      label,
      el("span", {}, `${(total - left).toLocaleString()} of ${total.toLocaleString()}`),
      el("progress", { max: total || 1, value: total ? total - left : null }),
    );
  const meters = complete ? [] : [bar("Searchable", unsearchable), bar("Fully indexed", pending)];
  return roots.length && [el("p", {}, facts.filter(Boolean).join(" · ")), ...meters];
}

function unindexedLine(counts = {}) {
  const all = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  const named = all.filter(([suffix]) => suffix).slice(0, MOST_SUFFIXES);
  const rest = all.reduce((sum, each) => sum + (named.includes(each) ? 0 : each[1]), 0);
  const parts = named.map(([suffix, count]) => `${count.toLocaleString()} ${suffix.toUpperCase()}`);
  if (rest) parts.push(counted(rest, "other file"));
  return parts.length && el("p", {}, `Also ${parts.join(", ")}, which Huemap does not index.`);
}

function folderList(roots, unindexed) {
  const rows = roots.map(({ uri, photos, offline, scanning, polled, problem }) =>
    el(
      "li",
      {},
      icon("folder"),
      el(
        "div",
        {},
        el("a", { href: link("wall", { in: uri }) }, nameOf(uri)),
        el("p.path", {}, pathOf(uri)),
        warning(offline ? `offline, since ${problem}` : problem),
        polled && paragraph(`checked from time to time, since ${polled}`),
      ),
      el("span", {}, counted(photos, "photo") + (scanning ? " · scanning" : "")),
    ),
  );
  const below = [unindexedLine(unindexed), command("To add one, run ")];
  return roots.length && section("Folders", el("ul.rows", {}, rows), below);
}

function subjectModel(hasFolders, isOn) {
  const adds =
    "finds photos by what they show, such as “dog on a beach”, with no keywords, and makes " +
    "similar photos more alike in subject. It runs on this computer, and no photo leaves it";
  const costs =
    "it costs one download of 813 MB, 210 MB on disk once built, and up to 400 MB of memory " +
    "while it works. It looks at each photo once, in the background, which takes two cores about " +
    "an hour for every 100,000";
  const lines = isOn
    ? [`the subject model is on. It ${adds}`, "to turn it off, run `huemap subject disable`"]
    : [`an optional model ${adds}`, costs, "to turn it on, run `huemap subject enable`"];
  return hasFolders && section("Search by subject", lines.map(paragraph));
}

function skippedList(skipped, count, problem) {
  if (!skipped?.length) return warning(problem);
  const rows = skipped.map(({ uri, reason }) =>
    el(
      "li",
      {},
      el("div", {}, el("b", {}, nameOf(uri)), el("p.path", {}, pathOf(folderOf(uri)))),
      el("span", {}, reason),
    ),
  );
  const rest = el("p", {}, el("code", {}, "huemap skipped"), " lists them all.");
  return section(
    `${counted(count, "file")} skipped`,
    el("ul.rows", {}, rows),
    count > MOST_SKIPPED && rest,
  );
}
