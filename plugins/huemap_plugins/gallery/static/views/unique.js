// The files of one folder that have no twin outside it, and so whether the folder can go.

import { link, remember, remembered } from "../address.js";
import { ask } from "../api.js";
import { button, el, fill } from "../dom.js";
import { paragraph, warning } from "../errors.js";
import { counted, dateOf, nameOf, pathOf, sizeOf } from "../format.js";
import { preview } from "../previews.js";
import { viewerLink } from "../viewer/link.js";

const FILES_AT_ONCE = 100;
const VERDICTS = {
  "only here": "No copy of these pictures was found outside the folder.",
  "better here": "These have copies outside the folder, but none as good.",
  "lesser here": "These are smaller or edited copies of a better file outside the folder.",
  "not a picture": "These are other files with no twin outside the folder.",
};

/** The check reads every file, so it is made once, and again only when the user asks. */
export function mount(main, signal) {
  const [title, body] = [el("h1"), el(".unique")];
  const review = el("a.button.aside-link", {}, "Review its copies");
  const again = button("Check again", () => check(folder));
  let folder, running;
  fill(main, el(".tools", {}, title, review, again), body);

  async function check(wanted, resume = null) {
    running?.abort();
    const own = AbortSignal.any([signal, (running = new AbortController()).signal]);
    const bar = el("progress", { "aria-label": "Files compared" });
    fill(body, el("p", { role: "status" }, "Comparing each file with those outside…"), bar);
    try {
      for (;;) {
        const { progress, ...found } = await ask({ type: "unique", folder: wanted, resume }, own);
        if (!progress) return fill(body, answer(found, wanted));
        if (progress.total) bar.value = progress.done / progress.total;
        resume = progress.resume;
      }
    } catch (error) {
      if (!own.aborted) fill(body, el(".message", { role: "alert" }, paragraph(error.message)));
    }
  }

  return (given) => {
    if (folder === (given.get("folder") ?? "")) return;
    folder = given.get("folder") ?? "";
    fill(title, `Can “${nameOf(folder || "file:///")}” go?`).title = pathOf(folder);
    review.href = link("duplicates", { in: folder });
    // The command that opened this page has begun the check.
    remember(remembered(), { resume: null });
    check(folder, given.get("resume"));
  };
}

function answer({ matches, checked, complete }, folder) {
  const bytes = matches.reduce((sum, { size }) => sum + size, 0);
  const summary = matches.length
    ? `Not yet: it holds ${counted(matches.length, "file")} (${sizeOf(bytes)}) with no twin outside it, of ${checked.toLocaleString()} in all.`
    : `It holds nothing of its own: ${counted(checked, "file")}, each with a twin outside it.`;
  return [
    el("p.verdict", { role: "status" }, summary),
    el("p.path", {}, `${pathOf(folder)}, as of ${dateOf(Date.now())}`),
    !complete &&
      matches.length > 0 &&
      warning("indexing is not finished, so more of these may have copies"),
    Object.keys(VERDICTS).map((verdict) =>
      part(
        verdict,
        matches.filter((file) => file.verdict === verdict),
        folder,
      ),
    ),
  ];
}

function part(verdict, files, folder) {
  if (!files.length) return null;
  const list = el("ul");
  const showMore = () => {
    const next = files.slice(list.children.length, list.children.length + FILES_AT_ONCE);
    list.append(...next.map((file) => line(file, folder)));
    more.hidden = list.children.length === files.length;
  };
  const more = button("Show more", showMore);
  showMore();
  const heading = `${verdict[0].toUpperCase()}${verdict.slice(1)} (${files.length.toLocaleString()})`;
  return el("section", {}, el("h2", {}, heading), el("p", {}, VERDICTS[verdict]), list, more);
}

function line({ uri, size, photo, other_uri, doubted_uri }, folder) {
  const path = pathOf(
    uri.startsWith(`${folder}/`) ? `file://${uri.slice(folder.length + 1)}` : uri,
  );
  return el(
    "li",
    {},
    photo && viewerLink(photo, nameOf(uri), preview(photo)),
    el(
      "div",
      {},
      el("b", {}, path),
      el("p.path", {}, sizeOf(size), other_uri && ` · compared with ${pathOf(other_uri)}`),
      doubted_uri && el("p.note", {}, `It may be the very same file as ${pathOf(doubted_uri)}.`),
    ),
  );
}
