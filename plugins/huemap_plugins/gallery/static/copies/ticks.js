// The files that the user has ticked for the trash. They last as long as the tab does.
//
// A tick has the photo's `id`, the `stamp` and `size` that it was shown with, `identical` if it was
// shown so, `proved` for an extra, and `companions`: the sizes of ticked files of its set, by stamp.

const STORED = "ticks";

const events = new EventTarget();
const ticked = new Map(JSON.parse(sessionStorage.getItem(STORED) ?? "[]").map((t) => [t.id, t]));

export const onTicks = (listener, signal) =>
  events.addEventListener("change", listener, { signal });

/** Returns the photo's tick, unless the file has changed since. */
export function tickOf({ id, stamp }) {
  const tick = ticked.get(id);
  return tick?.stamp === stamp ? tick : undefined;
}

export const allTicks = () => [...ticked.values()];

export const bytesOf = ({ size, companions }) =>
  Object.values(companions).reduce((sum, each) => sum + each, size);

export function tick(photos) {
  for (const photo of photos) {
    const { id, stamp, size, spare, proved = false } = photo;
    const companions = tickOf(photo)?.companions ?? {};
    const identical = proved || spare === "identical";
    ticked.set(id, { id, stamp, size, identical, proved, companions });
  }
  changed();
}

export function untick(photos) {
  for (const { id } of photos) ticked.delete(id);
  changed();
}

export const toggleTick = (photo) => (tickOf(photo) ? untick : tick)([photo]);

export function toggleCompanion(photo, { stamp, size }) {
  const { companions } = tickOf(photo);
  if (stamp in companions) delete companions[stamp];
  else companions[stamp] = size;
  changed();
}

function changed() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify(allTicks()));
  } catch {
    // Past the browser's quota they last until a reload. Older ones must not come back then.
    sessionStorage.removeItem(STORED);
  }
  events.dispatchEvent(new Event("change"));
}
