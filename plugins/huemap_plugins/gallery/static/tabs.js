// Each click on the desktop opens a tab, since only that brings the browser to the front. The tab
// of the click before then closes itself, unless the user has gone on working in it.

import { amended, onAddress, remember, viewName } from "./address.js";

const CLICK_MARK = "#desktop";
// Their ticks, and the Undo of a move to the trash, last only as long as the tab.
const REVIEWS = ["duplicates", "unique"];

export function replaceEarlierTab() {
  if (location.hash !== CLICK_MARK) return;
  // This drops the mark, so that a reload is not taken for a click.
  remember({});
  const channel = new BroadcastChannel("desktop clicks");
  const opened = performance.timeOrigin;
  const query = amended({});
  const wasUsed = () => navigator.userActivation.hasBeenActive;
  let hasMovedOn = false;
  onAddress(() => (hasMovedOn ||= wasUsed() && amended({}) !== query));
  channel.onmessage = ({ data: otherOpened }) => {
    const holdsWork = hasMovedOn || (wasUsed() && REVIEWS.includes(viewName()));
    if (otherOpened > opened && !holdsWork) close();
  };
  channel.postMessage(opened);
}
