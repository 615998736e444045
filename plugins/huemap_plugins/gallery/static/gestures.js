// Dragging, pinching, the wheel and clicks, on anything that zooms and pans.

import { clamp } from "./dom.js";

// A press that moves less, in pixels, is a click.
const CLICK_SLACK = 5;
const WHEEL_PIXELS_TO_DOUBLE = 300;
const PINCH_PIXELS_TO_DOUBLE = 70;
const LINE_PIXELS = 30;
const GLIDE_MS = 220;

/** Keeps a picture's edge out of its frame, or centres a picture that is smaller by `slack`. */
export const heldInFrame = (start, slack) => (slack > 0 ? slack / 2 : clamp(start, slack, 0));

/**
 * Eases from a camera's `centre` and `zoom` to others, calling `put(place, zoom)` in each frame.
 * Returns the function that stops it.
 */
export function glide({ centre, zoom: first }, place, zoom, put) {
  if (matchMedia("(prefers-reduced-motion)").matches) return void put(place, zoom);
  const started = performance.now();
  let next = 0;
  const frame = () => {
    const part = 1 - (1 - Math.min((performance.now() - started) / GLIDE_MS, 1)) ** 3;
    const [x, y] = ["x", "y"].map((axis) => centre[axis] + (place[axis] - centre[axis]) * part);
    put({ x, y }, first * (zoom / first) ** part);
    if (part < 1) next = requestAnimationFrame(frame);
  };
  frame();
  return () => cancelAnimationFrame(next);
}

/**
 * Moves a camera that has `placeAt`, `panBy` and `zoomBy`. `onPoint` and `onClick` get a place, and
 * `onPoint` gets null when there is none. `onClick` also gets the event, and `onDoubleClick` a pixel.
 */
export function followPointers(surface, camera, listeners) {
  const { onPoint, onClick, onDoubleClick, takesDrag = () => true } = listeners;
  const pressed = new Map();
  let travelled = 0;
  let corner;

  const pixelOf = ({ clientX, clientY }) => [clientX - corner.left, clientY - corner.top];
  const listen = (type, listener) =>
    surface.addEventListener(type, (event) => {
      if (!pressed.size) corner = surface.getBoundingClientRect();
      listener(event);
    });

  listen("pointerdown", (event) => {
    travelled = pressed.size ? Infinity : 0;
    if (event.button || !takesDrag(event)) return;
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
  });

  listen("pointermove", (event) => {
    const [now, last] = [pixelOf(event), pressed.get(event.pointerId)];
    if (!last) return onPoint?.(camera.placeAt(...now));
    const [, other] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    pressed.set(event.pointerId, now);
    travelled += distance(now, last);
    if (travelled < CLICK_SLACK) return;
    onPoint?.(null);
    if (other) camera.zoomBy(distance(now, other) / (distance(last, other) || 1), ...other);
    else camera.panBy(now[0] - last[0], now[1] - last[1]);
  });

  listen("pointerup", (event) => pressed.delete(event.pointerId));
  listen("pointercancel", (event) => pressed.delete(event.pointerId));
  listen("pointerleave", () => onPoint?.(null));
  listen("click", (event) => {
    if (travelled < CLICK_SLACK) onClick?.(camera.placeAt(...pixelOf(event)), event);
  });
  listen("dblclick", (event) => onDoubleClick?.(...pixelOf(event)));

  listen("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    const toDouble = event.ctrlKey ? PINCH_PIXELS_TO_DOUBLE : WHEEL_PIXELS_TO_DOUBLE;
    const pixels = event.deltaY * (event.deltaMode ? LINE_PIXELS : 1);
    onPoint?.(null);
    camera.zoomBy(2 ** (-pixels / toDouble), ...pixelOf(event));
  });
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
