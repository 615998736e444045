// Photos that have their colours where a sketch has them.

import { amended, go, parameters } from "../address.js";
import { palette } from "../colour/palette.js";
import { button, choice, el, section } from "../dom.js";
import { isCovered, isTyping } from "../input.js";
import { queryPage } from "../list/page.js";
import { SketchPad } from "../sketch/pad.js";
import { dabsOf, strokesIn, textOf } from "../sketch/strokes.js";

// By radius, in a stroke's steps.
const BRUSHES = { 4: "Fine", 8: "Medium", 14: "Broad" };
const FIRST_BRUSH = { colour: "#6ca4e0", radius: 8 };

const strokes = () => strokesIn(parameters().get("strokes"));

export function mount(main, signal) {
  // Each stroke is a step of the history, so Back takes it away again.
  const change = (all, isNewStep = true) =>
    go(amended({ strokes: textOf(all) }), { replace: !isNewStep });
  const pad = new SketchPad(change);
  let brush;
  const take = (changes) => {
    pad.brush = brush = { ...brush, ...changes };
    picker.show([brush.colour]);
    sizes.show(`${brush.radius}`);
    eraser.ariaPressed = !brush.colour;
  };
  const picker = palette((colour) => take({ colour }));
  const sizes = choice("Brush", BRUSHES, (radius) => take({ radius: Number(radius) }));
  const eraser = button("Eraser", () => take({ colour: null }));
  const undoStroke = () => change(strokes().slice(0, -1));
  const undo = button("Undo", undoStroke, null, { "data-repeats": true });
  const clear = button("Clear", () => change([]));
  take(FIRST_BRUSH);

  const onKey = (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
    if (isUndo && !isTyping(event) && !isCovered()) undoStroke();
  };
  addEventListener("keydown", onKey, { signal });
  const controls = [
    section("Sketch", pad.element, el(".pad-tools", {}, eraser, undo, clear)),
    section("Brush", picker.element, sizes.element),
  ];
  const show = queryPage(main, signal, controls, { invitation });

  return (given) => {
    const painted = strokes();
    pad.show(painted);
    undo.disabled = clear.disabled = !painted.length;
    const hasPaint = painted.some(({ colour }) => colour);
    show(given, hasPaint ? { type: "sketch", dabs: dabsOf(painted) } : null);
  };
}

const invitation = () => [
  el("h1", {}, "Paint where the colours should be"),
  el("p", {}, "A few dabs will do, such as blue above and yellow below."),
  el("p", {}, "What you leave unpainted can be anything."),
];
