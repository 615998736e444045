// Colours to pick from: shades that photos really have, not a screen's purest.

import { el } from "../dom.js";

const SHADES = ["pale ", "light ", "", "dark "];
const HUES = {
  red: ["#f2b8b0", "#e2655a", "#c4261f", "#6e1618"],
  orange: ["#f5d0a9", "#f0a055", "#e07020", "#7a4420"],
  yellow: ["#f5ebb8", "#f0d868", "#e6b820", "#8c7428"],
  green: ["#c8dca8", "#8cb45a", "#4c8234", "#24421f"],
  teal: ["#b4e0dc", "#58bcb8", "#18888c", "#12474e"],
  blue: ["#bcd6f0", "#6ca4e0", "#2c62b8", "#162a5c"],
  purple: ["#d8c4e8", "#a47cc8", "#70409c", "#3a2054"],
  pink: ["#f6cce0", "#ec88b4", "#d03c84", "#781c4c"],
};
const GREYS = { white: "#f6f6f4", "light grey": "#b8b8b8", grey: "#6c6c6c", black: "#0e0e0e" };

const COLUMNS = [
  ...Object.entries(HUES).map(([hue, colours]) => colours.map((c, at) => [c, SHADES[at] + hue])),
  Object.entries(GREYS).map(([name, colour]) => [colour, name]),
];
const NAMES = new Map(COLUMNS.flat());
const KEY_STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  ArrowLeft: -SHADES.length,
  ArrowRight: SHADES.length,
};

export const colourName = (colour) => NAMES.get(colour) ?? colour;

/** The palette is one stop for Tab, and arrows move within it. `show` marks the chosen colours. */
export function palette(onPick) {
  const swatches = [...NAMES].map(([colour, name], at) =>
    el("button", {
      "aria-label": name,
      title: name,
      value: colour,
      tabindex: at ? -1 : 0,
      style: { background: colour },
      onclick: () => onPick(colour),
      onfocus: () => swatches.forEach((each, other) => (each.tabIndex = other === at ? 0 : -1)),
      onkeydown: (event) => {
        if (!KEY_STEPS[event.key] || event.altKey) return;
        event.preventDefault();
        swatches[at + KEY_STEPS[event.key]]?.focus();
      },
    }),
  );
  const other = el("input", {
    type: "color",
    value: "#18888c",
    onchange: () => onPick(other.value),
  });
  return {
    element: el(
      "div",
      {},
      el(".palette", { role: "toolbar", "aria-label": "Palette" }, swatches),
      el("label.other-colour", {}, other, "Another colour"),
    ),
    show: (colours) =>
      swatches.forEach((each) => (each.ariaPressed = colours.includes(each.value))),
  };
}
