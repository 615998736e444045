// Building elements. Text only ever becomes text nodes, so no file name can become markup.

const ICONS = {
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.01",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  tick: "M5.5 12.5l4.5 4.5 8.5-9.5",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  map: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  open: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  folder: "M3 6h6l2 2.5h10V19H3z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  crop: "M7 3v14h14M3 7h14v14",
  tag: "M4 4h8l8 8-8 8-8-8zM8.5 8.5h.01",
  play: "M8 5.5v13l10.5-6.5z",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
};

const drawnFacts = new WeakMap();

/** Attributes that start with "on" are listeners; false and nullish things are left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") style(element, value);
    else if (value != null && value !== false)
      element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Numbers are pixels. */
export function style(element, properties) {
  for (const [key, value] of Object.entries(properties)) {
    element.style.setProperty(key, typeof value === "number" ? `${value}px` : value);
  }
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return fill(element, ...children);
}

export const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

export function button(label, onclick, iconName, attributes = {}) {
  return el("button.button", { onclick, ...attributes }, iconName && icon(iconName), label);
}

export function iconButton(label, onclick, iconName, attributes = {}) {
  const named = { "aria-label": label, title: label, type: "button" };
  return el("button.round", { onclick, ...named, ...attributes }, icon(iconName));
}

/** Returns a row of radio buttons, from {value: label}; `show` marks one, and can hide others. */
export function choice(label, options, onchoose) {
  const inputs = Object.keys(options).map((value) =>
    el("input", { type: "radio", name: label, value, onchange: () => onchoose(value) }),
  );
  const labels = inputs.map((input) => el("label", {}, input, options[input.value]));
  return {
    element: el(".choice", { role: "radiogroup", "aria-label": label }, labels),
    show(chosen, hidden = []) {
      for (const input of inputs) {
        input.checked = input.value === chosen;
        input.parentNode.hidden = !input.checked && hidden.includes(input.value);
      }
    },
  };
}

/** Fills the element only if the facts differ from last time, so that it keeps the focus. */
export function fillIfChanged(element, facts, draw) {
  const key = JSON.stringify(facts);
  if (drawnFacts.get(element) === key) return;
  drawnFacts.set(element, key);
  const controls = () => [...element.querySelectorAll("a, button, input")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, draw());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}

export const section = (title, ...children) => el("section", {}, el("h2", {}, title), ...children);

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
