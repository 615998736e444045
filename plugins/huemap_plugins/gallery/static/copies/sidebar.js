// What there is to review, by kind and by pair of folders, and the batches that can be undone.

import { amended } from "../address.js";
import { button, el, fillIfChanged, section } from "../dom.js";
import { counted, dateOf, nameOf, pathOf, sizeOf } from "../format.js";
import { onMoved, undoBatch, undoableBatches } from "./trash.js";

export const KINDS = {
  identical: "Identical",
  reduced: "Smaller or recompressed",
  edited: "Edited",
};

/** Returns this address with another choice, at the list's start. */
export const chosen = (fields) => amended({ from: null, extras: null, ...fields });

export const totalOf = (savings) => ({
  files: savings.reduce((sum, { files }) => sum + files, 0),
  bytes: savings.reduce((sum, { bytes }) => sum + bytes, 0),
});

/** The sidebar draws the totals that come with each page of the review. */
export class Sidebar {
  #choices = el("div");
  #batches = el("div");
  element = el(
    "aside.review-side",
    { "aria-label": "Kinds and folders" },
    this.#choices,
    this.#batches,
  );

  constructor(signal) {
    // An outage is the banner's to report.
    const update = () => this.#showBatches().catch(() => {});
    onMoved(update, signal);
    update();
  }

  show(request, { kinds, folders }) {
    const kindRows = Object.entries({ "": "All", ...KINDS }).map(([kind, label]) => {
      const saving = totalOf(kind ? [kinds[kind] ?? []].flat() : Object.values(kinds));
      return [chosen({ kind }), kind === (request.kind ?? ""), [label], saving];
    });
    const folderRows = folders.map(({ within, keep_in, saving }) => [
      chosen({ in: within, keep: keep_in }),
      within === request.scope.within && keep_in === request.keep_in,
      within === keep_in
        ? ["Within ", [within]]
        : ["In ", [within, keep_in], ", and also in ", [keep_in, within]],
      saving,
    ]);
    const everywhere = [
      chosen({ in: null, keep: null }),
      !request.scope.within && !request.keep_in,
    ];
    fillIfChanged(this.#choices, [kindRows, folderRows, everywhere], () => [
      section("Kinds", kindRows.map(row)),
      section("Folders", row([...everywhere, ["Everywhere"]]), folderRows.map(row)),
    ]);
  }

  async #showBatches() {
    const batches = await undoableBatches();
    const lines = batches.map(({ batch, files, bytes, time }) =>
      el(
        ".batch",
        {},
        el(
          "span",
          {},
          `${counted(files, "file")} · ${sizeOf(bytes)}`,
          el("small", {}, dateOf(1000 * time)),
        ),
        button("Restore", () => undoBatch(batch)),
      ),
    );
    fillIfChanged(this.#batches, batches, () => lines.length > 0 && section("In the trash", lines));
  }
}

/** A part of the label is text, or a folder's URI and that of another to tell it from. */
function row([href, isCurrent, label, saving]) {
  const parts = label.map((part) => (Array.isArray(part) ? folderName(...part) : part));
  const amount = saving && `${counted(saving.files, "copy", "copies")} · ${sizeOf(saving.bytes)}`;
  return el(
    "a",
    { href, "aria-current": isCurrent && "true" },
    el("span", {}, parts),
    amount && el("small", {}, amount),
  );
}

export const folderName = (uri, other) =>
  el(
    "b",
    { title: pathOf(uri) },
    other && nameOf(uri) === nameOf(other) ? pathOf(uri) : nameOf(uri),
  );
