// Moving the ticked files to the trash: the plan, its confirmation, the move, and Undo.

import { postJson } from "../api.js";
import { button, el, fill } from "../dom.js";
import { paragraph, warning } from "../errors.js";
import { counted, pathOf, sizeOf } from "../format.js";
import { toast } from "../toast.js";
import { allTicks, untick } from "./ticks.js";

// The protocol's limit.
const MOST_TICKS = 40_000;
const MOST_LINES = 100;
// What is said of the files that go, by the plan's reason. Those with a warning come first.
const REASONS = {
  better: ["better than every copy that stays", "note"],
  "no twin": ["sidecars, films or RAWs with no twin that stays", "note"],
  lesser: ["smaller or edited, with a better copy that stays; these are not proved the same"],
  identical: ["with the very same bytes as a photo that stays"],
  twin: ["sidecars, films or RAWs whose twin stays"],
};

const events = new EventTarget();
const dialog = el("dialog.trash", { "aria-label": "Move to the trash" });
document.body.append(dialog);
// Each job has a number, so that one whose dialog was closed does not go on in the next one's.
let jobs = 0;

/** Calls the listener when files have gone to the trash, or come back. */
export const onMoved = (listener, signal) => events.addEventListener("moved", listener, { signal });

export const undoableBatches = () => postJson("trash/undoable", null);

export const askToTrash = () =>
  inDialog(async (isWanted) => {
    const ticks = allTicks().slice(0, MOST_TICKS);
    const plan = await planOf(ticks, isWanted);
    if (!isWanted() || !(await confirmed(plan))) return;
    const outcome = await run("move", plan.batch, "Moving to the trash", isWanted);
    if (outcome.finished && !outcome.stopped) untick(ticks);
    const undo = outcome.files ? () => undoBatch(plan.batch) : null;
    report(outcome, `Moved ${amountOf(outcome)} to the trash`, undo);
  });

export const undoBatch = (batch) =>
  inDialog(async (isWanted) => {
    const outcome = await run("undo", batch, "Restoring", isWanted);
    report(outcome, `Restored ${amountOf(outcome)}`);
  });

async function inDialog(job) {
  if (dialog.open) return;
  const number = ++jobs;
  fill(dialog).showModal();
  try {
    await job(() => dialog.open && number === jobs);
  } catch (error) {
    if (number === jobs) show("That did not work", paragraph(error.message), closer("Close"));
  }
}

async function planOf(ticks, isWanted) {
  const request = {
    type: "plan_trash",
    ticks: ticks.map(({ id, stamp, identical, companions }) => {
      return { id, stamp, identical, companions: Object.keys(companions) };
    }),
  };
  const advance = showProgress("Checking the ticked files", "Cancel");
  while (isWanted()) {
    const reply = await postJson("trash/plan", request);
    if (!reply.progress) return reply;
    request.resume = reply.progress.resume;
    advance(reply.progress.done, reply.progress.total);
  }
}

function confirmed(plan) {
  const reasons = Object.entries(REASONS)
    .filter(([reason]) => plan.reasons[reason])
    .map(([reason, [words, kind]]) =>
      el(
        "li",
        {},
        el(kind ? "p.note" : "p", {}, `${plan.reasons[reason].toLocaleString()} ${words}`),
      ),
    );
  const folders = plan.folders.map(([uri, files]) => ({ uri, reason: counted(files, "file") }));
  const left = plan.left_uris.map((uri) => ({ uri }));
  const isRisky = plan.reasons.better || plan.reasons["no twin"];
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(false), { once: true });
    const go = button("Move to the trash", () => resolve(true), null, { "data-main": true });
    const cancel = closer(plan.files ? "Cancel" : "Close");
    show(
      plan.files ? `Move ${amountOf(plan)} to the trash?` : "Nothing can go",
      el("ul", {}, reasons),
      listed(`From ${counted(folders.length, "folder")}`, folders),
      listed(`${counted(left.length, "file")} of their sets will stay`, left),
      listed(`${counted(plan.refused.length, "ticked file")} will stay`, plan.refused, true),
      el(".buttons", {}, cancel, plan.files > 0 && go),
    );
    (plan.files && !isRisky ? go : cancel).focus();
  });
}

async function run(direction, batch, title, isWanted) {
  const advance = showProgress(title, "Stop");
  try {
    for (;;) {
      const outcome = await postJson(`trash/${direction}`, batch);
      if (outcome.finished || !isWanted()) return outcome;
      advance(outcome.files + outcome.skipped.length, outcome.total);
    }
  } finally {
    events.dispatchEvent(new Event("moved"));
  }
}

/** A batch that went through needs only a line. What stayed behind is listed. */
function report({ skipped, stopped }, title, undo = null) {
  if (!dialog.open || !(skipped.length || stopped)) {
    dialog.close();
    return toast(title, { undo });
  }
  show(
    title,
    warning(stopped && `${stopped}. The rest was left as it is`),
    listed(`${counted(skipped.length, "file")} could not be moved`, skipped, true),
    el(".buttons", {}, undo && button("Undo", () => (dialog.close(), undo())), closer("Close")),
  );
  dialog.querySelector(".buttons > :last-child").focus();
}

function showProgress(title, wayOut) {
  const bar = el("progress", { "aria-label": title });
  show(`${title}…`, bar, el(".buttons", {}, closer(wayOut)));
  // A held key must not press the button that takes the place of the last one.
  dialog.querySelector("h1").focus();
  return (done, total) => total && (bar.value = done / total);
}

const show = (title, ...parts) => fill(dialog, el("h1", { tabindex: -1 }, title), parts);

const closer = (label) => button(label, () => dialog.close());

const amountOf = ({ files, bytes }) => `${counted(files, "file")} (${sizeOf(bytes)})`;

function listed(summary, files, open = false) {
  const lines = files
    .slice(0, MOST_LINES)
    .map(({ uri, reason }) => el("li.path", {}, pathOf(uri), reason && `: ${reason}`));
  const rest = files.length - lines.length;
  const more = rest > 0 && el("li.path", {}, `and ${rest.toLocaleString()} more`);
  return (
    lines.length > 0 &&
    el("details", { open }, el("summary", {}, summary), el("ul", {}, lines, more))
  );
}
