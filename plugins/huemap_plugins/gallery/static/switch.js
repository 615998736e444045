// A switch for a flag in the address.

import { amended, go } from "./address.js";
import { el } from "./dom.js";

/** `follow` sets the switch from an address's parameters, and returns whether it is on. */
export function addressSwitch(name, label, title) {
  const onchange = () => go(amended({ [name]: input.checked && 1 }));
  const input = el("input", { type: "checkbox", role: "switch", onchange });
  return {
    element: el("label.switch", { title }, input, label),
    follow: (given) => (input.checked = given.has(name)),
  };
}
