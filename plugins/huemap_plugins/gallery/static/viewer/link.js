// Links that open a photo in the large view.

import { amended, go, isPlainClick, remembered } from "../address.js";
import { el } from "../dom.js";
import { makeDraggable } from "../dragging.js";

/** `among` names what the arrows step through if not the list: "selection" or "examples". */
export function openInViewer(id, among = null) {
  go(amended({ photo: id, among }), { state: { ...remembered(), isOverView: true } });
}

/** `onModifiedClick` takes a click with Ctrl or Shift away from the browser. */
export function viewerLink(photo, label, children, { among = null, onModifiedClick } = {}) {
  const address = () => amended({ photo: photo.id, among });
  const onclick = (event) => {
    const isPlain = isPlainClick(event);
    if (isPlain) openInViewer(photo.id, among);
    else onModifiedClick?.(event);
    if (isPlain || onModifiedClick) event.preventDefault();
  };
  // A link can outlast its query.
  const onpointerenter = ({ target }) => (target.href = address());
  const attributes = { href: address(), "aria-label": label, onclick, onpointerenter };
  return makeDraggable(el("a", attributes, children), photo);
}
