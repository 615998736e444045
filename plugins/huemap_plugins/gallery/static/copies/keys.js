// Working through the review by keyboard. The focus is on a card's tick, which marks the place.

import { go } from "../address.js";
import { isCovered, isTyping } from "../input.js";
import { compare } from "./compare.js";
import { allTicks, tick, tickOf, toggleTick, untick } from "./ticks.js";
import { askToTrash } from "./trash.js";

export const KEY_HINT =
  "↓ ↑ groups · ← → files · Space ticks · A ticks the copies · C compares · Delete moves to the trash";

/** Returns a function to call after each drawing of the list. */
export function followKeys(element, list, signal) {
  // After a turn of the page, this is the index of the group to go to.
  let arrival = null;
  const groups = () => [...element.querySelectorAll(".group")];
  const photoOf = (card) => list.photos.find(({ id }) => id === card?.dataset.id);
  const photosOf = (group) =>
    list.value.groups[groups().indexOf(group)].ids.map((id) => photoOf({ dataset: { id } }));

  function enter(group) {
    const cards = [...(group?.querySelectorAll(".copy") ?? [])];
    focus(cards.find((card) => photoOf(card).spare) ?? cards[0]);
    group?.scrollIntoView({ block: "nearest" });
  }

  function stepGroup(group, by) {
    const { top } = element.querySelector(".groups").getBoundingClientRect();
    if (!group) return enter(groups().find((each) => each.getBoundingClientRect().bottom > top));
    const next = groups()[groups().indexOf(group) + by];
    const link = element.querySelector(`.pager [rel=${by > 0 ? "next" : "prev"}]`);
    if (next) enter(next);
    else if (link) {
      arrival = by > 0 ? 0 : -1;
      go(link.href);
    }
  }

  function tickSpares(group) {
    const spares = photosOf(group).filter(({ spare, offline }) => spare && !offline);
    if (spares.every(tickOf)) return untick(spares);
    tick(spares.filter((photo) => !tickOf(photo)));
    stepGroup(group, 1);
  }

  const actions = {
    arrowdown: (group) => stepGroup(group, 1),
    arrowup: (group) => stepGroup(group, -1),
    arrowright: (_, card) => focus(card?.nextElementSibling),
    arrowleft: (_, card) => focus(card?.previousElementSibling),
    x: (_, card) => card && !photoOf(card).offline && toggleTick(photoOf(card)),
    a: (group) => group && tickSpares(group),
    c: (group, card) => group && compare(photosOf(group), photoOf(card)),
    delete: () => allTicks().length && askToTrash(),
  };
  Object.assign(actions, { j: actions.arrowdown, k: actions.arrowup });

  function onKey(event) {
    const key = event.key.toLowerCase();
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented);
    if (!isPlain || !Object.hasOwn(actions, key) || isTyping(event) || isCovered()) return;
    if (event.target.closest(".filters")) return;
    event.preventDefault();
    if (!list.isLoading)
      actions[key](event.target.closest(".group"), event.target.closest(".copy"));
  }
  addEventListener("keydown", onKey, { signal });

  return () => {
    if (arrival === null || list.isLoading) return;
    enter(groups().at(arrival));
    arrival = null;
  };
}

const focus = (card) =>
  (card?.querySelector(".for-trash input:enabled") ?? card?.querySelector("a, button"))?.focus();
