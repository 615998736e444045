// The folders, how far indexing has come, and the files that were skipped.

import { link } from "../address.js";
import { ask, post } from "../api.js";
import { button, el, fill, icon, section } from "../dom.js";
import { beat, onPulse, pulse } from "../pulse.js";
import { reporting } from "../toast.js";
import { counted, folderOf, nameOf, pathOf, sentence } from "../words.js";

const MOST_SKIPPED = 500;

export function mount(main, signal) {
  const [head, progress, folders, skipped] = ["head", "progress", "folders", "skipped"].map(
    (name) => el(`.${name}`),
  );
  fill(main, el(".sheet", {}, head, progress, folders, skipped));

  // Each part is redrawn only when its own facts change, so that it keeps the focus.
  const drawn = new Map();
  async function draw(part, facts, render) {
    if (drawn.get(part) === JSON.stringify(facts)) return;
    drawn.set(part, JSON.stringify(facts));
    fill(part, await render(...facts));
  }

  onPulse(() => {
    const { status, pictures } = pulse;
    const { roots, paused, complete, problem, warnings } = status;
    if (roots.length) draw(head, [paused, complete, problem, warnings], heading);
    else draw(head, [pictures, problem], welcome);
    draw(progress, [status], bars);
    draw(folders, [roots], folderList);
    draw(skipped, [status.skipped], (count) =>
      skippedList(count).catch(() => !drawn.delete(skipped)),
    );
  }, signal);
  return () => {};
}

const thenBeat = (action) => reporting(() => action().then(beat));

const problems = (...lines) =>
  lines.filter(Boolean).map((line) => el("p.note", {}, sentence(line)));

const command = (before) => el("p", {}, before, el("code", {}, "huemap add DIR"), ".");

function welcome(pictures, problem) {
  const add = thenBeat(() => post("add-pictures"));
  return el(
    ".welcome",
    {},
    el("img", { src: import.meta.resolve("../icon.svg"), alt: "" }),
    el("h1", {}, "Find photos by how they look"),
    el("p", {}, "Your photos are only read, and nothing leaves this computer."),
    pictures && button(`Add ${pathOf(pictures)}`, add, "folder", { "data-main": true }),
    command(pictures ? "For another folder, run " : "To begin, run "),
    problems(problem),
  );
}

function heading(paused, complete, problem, warnings) {
  const toggle = thenBeat(() => ask({ type: paused ? "resume" : "pause" }));
  const control = (paused || !complete) && button(paused ? "Resume" : "Pause", toggle);
  return [el(".title", {}, el("h1", {}, "Library"), control), ...problems(problem, ...warnings)];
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

function folderList(roots) {
  const rows = roots.map(({ uri, photos, offline, scanning, polled, problem }) =>
    el(
      "li",
      {},
      icon("folder"),
      el(
        "div",
        {},
        el("a", { href: link("map", { in: uri }) }, nameOf(uri)),
        el("p.path", {}, pathOf(uri)),
        problems(offline ? `offline, since ${problem}` : problem),
        polled && el("p", {}, sentence(`checked from time to time, since ${polled}`)),
      ),
      el("span", {}, counted(photos, "photo") + (scanning ? " · scanning" : "")),
    ),
  );
  return roots.length && section("Folders", el("ul.rows", {}, rows), command("To add one, run "));
}

async function skippedList(count) {
  if (!count) return null;
  const { skipped } = await ask({ type: "skipped", limit: MOST_SKIPPED });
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
    count > rows.length && rest,
  );
}
