// Photos by colour or keyword: typed, or mixed from a palette.

import { amended, go, link, scopeOf } from "../address.js";
import { ask } from "../api.js";
import { ShareBar } from "../colour/bar.js";
import { MOST_COLOURS, mixtureOf, textOf, withColour } from "../colour/mixture.js";
import { colourName, palette } from "../colour/palette.js";
import { el, section } from "../dom.js";
import { preview } from "../previews.js";
import { resultsPage } from "../results/page.js";
import { toast } from "../toast.js";

const SUGGESTIONS = {
  "Orange and black": "40% #e07020 30% #0e0e0e",
  Greens: "40% #4c8234 40% #24421f",
  "Sky blue": "50% #6ca4e0 15% #f6f6f4",
  "Sand and amber": "40% #f5d0a9 20% #f0a055",
  "Midnight blue": "50% #162a5c 30% #0e0e0e",
  "Black and white": "black and white",
};

export function mount(main, signal) {
  let mixture = [];
  const change = (next, continuing) => go(amended({ q: textOf(next) }), { replace: continuing });
  const bar = new ShareBar(change, colourName);
  const words = el("p.words");
  const shares = section("Shares", bar.element);
  const typed = section("Search", words);
  const picker = palette((colour) => {
    const others = mixture.filter((part) => part.colour !== colour);
    if (others.length < mixture.length) change(others, false);
    else if (mixture.length < MOST_COLOURS) change(withColour(mixture, colour), false);
    else toast(`A search takes up to ${MOST_COLOURS} colours.`);
  });
  const show = resultsPage(main, signal, section("Colours", picker.element), shares, typed);

  return (given) => {
    const text = given.get("q")?.trim() ?? "";
    mixture = mixtureOf(text);
    shares.hidden = !mixture.length;
    typed.hidden = !text || !shares.hidden;
    words.textContent = text;
    bar.show(mixture);
    picker.show(mixture.map(({ colour }) => colour));
    if (text) show(given, { type: "search", text });
    else show(given, null, ...invitation(scopeOf(given)));
  };
}

const invitation = (scope) => [
  el("h1", {}, "Find photos by their colours"),
  el("p", {}, "Pick up to five and drag their shares, or begin with one of these."),
  el(
    ".suggestions",
    {},
    Object.entries(SUGGESTIONS).map((each) => suggestion(...each, scope)),
  ),
];

/** A link with the library's best match on its cover. */
function suggestion(label, text, scope) {
  const colours = mixtureOf(text).map(({ colour }) => colour);
  const background = `linear-gradient(${colours.join() || "#ddd, #222"})`;
  const cover = el("span.cover", { style: { background } });
  ask({ type: "search", text, limit: 1, scope }).then(
    ({ matches }) => cover.append(...matches.map((match) => preview(match))),
    () => {},
  );
  return el("a", { href: link("search", { q: text }) }, cover, label);
}
