// Dragging, pinching, the wheel and clicks on the map.

// A press that moves less, in pixels, is a click.
const CLICK_SLACK = 5;
const WHEEL_PIXELS_TO_DOUBLE = 300;
const PINCH_PIXELS_TO_DOUBLE = 70;
const LINE_PIXELS = 30;

/** `onPoint` and `onClick` get a place on the map; `onPoint` gets null when there is none. */
export function followPointers(stage, camera, { onPoint, onClick }) {
  const pressed = new Map();
  let travelled = 0;
  let corner;

  const pixelOf = ({ clientX, clientY }) => [clientX - corner.left, clientY - corner.top];
  const listen = (type, listener) =>
    stage.addEventListener(type, (event) => {
      if (!pressed.size) corner = stage.getBoundingClientRect();
      listener(event);
    });

  listen("pointerdown", (event) => {
    if (event.button) return;
    stage.setPointerCapture(event.pointerId);
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pixelOf(event));
  });

  listen("pointermove", (event) => {
    const [now, last] = [pixelOf(event), pressed.get(event.pointerId)];
    if (!last) return onPoint(camera.placeAt(...now));
    const [, other] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    pressed.set(event.pointerId, now);
    travelled += distance(now, last);
    if (travelled < CLICK_SLACK) return;
    onPoint(null);
    if (other) camera.zoomBy(distance(now, other) / (distance(last, other) || 1), ...other);
    else camera.panBy(now[0] - last[0], now[1] - last[1]);
  });

  listen("pointerup", (event) => {
    const wasPressed = pressed.delete(event.pointerId);
    if (wasPressed && travelled < CLICK_SLACK) onClick(camera.placeAt(...pixelOf(event)));
  });
  listen("pointercancel", (event) => pressed.delete(event.pointerId));
  listen("pointerleave", () => onPoint(null));

  listen("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    const toDouble = event.ctrlKey ? PINCH_PIXELS_TO_DOUBLE : WHEEL_PIXELS_TO_DOUBLE;
    const pixels = event.deltaY * (event.deltaMode ? LINE_PIXELS : 1);
    onPoint(null);
    camera.zoomBy(2 ** (-pixels / toDouble), ...pixelOf(event));
  });
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
