// Photos by colour or keyword: typed, or mixed from a palette.

import { link, parameters } from "../address.js";
import { ask } from "../api.js";
import { ShareBar } from "../colour/bar.js";
import { coloursIn, parseSearch, textOf, toggleColour } from "../colour/mixture.js";
import { colourName, palette } from "../colour/palette.js";
import { el, fillIfChanged, iconButton, section } from "../dom.js";
import { paragraph } from "../errors.js";
import { scopeOf } from "../filters/filters.js";
import { searchFor, typedText } from "../header.js";
import { queryPage } from "../list/page.js";
import { preview } from "../previews.js";
import { Resource } from "../resource.js";
import { reporting } from "../toast.js";

const SUGGESTIONS = [
  { label: "Orange and black", text: "40% #e07020 30% #0e0e0e" },
  { label: "Greens", text: "40% #4c8234 40% #24421f" },
  { label: "Sky blue", text: "50% #6ca4e0 15% #f6f6f4" },
  { label: "Sand and amber", text: "40% #f5d0a9 20% #f0a055" },
  { label: "Midnight blue", text: "50% #162a5c 30% #0e0e0e" },
  { label: "Black and white", text: "black and white" },
];

const searchedText = () => parameters().get("q")?.trim() ?? "";

export function mount(main, signal) {
  const change = (mixture, replace) =>
    searchFor(textOf(mixture, parseSearch(searchedText()).words), { replace });
  const removeWords = () => searchFor(textOf(parseSearch(searchedText()).mixture));
  const bar = new ShareBar(change, colourName);
  const words = el("p.words");
  const shares = section("Shares", bar.element);
  const remove = iconButton("Remove these words", removeWords, "close");
  const typed = section("Search", el(".title", {}, words, remove));
  // A swatch adds to what is in the search box, even if that has not been entered yet.
  const picker = palette(reporting((colour) => searchFor(toggleColour(typedText(), colour))));

  const suggestions = el(".suggestions");
  const covers = new Resource(signal, { load: bestMatches, onChange: drawSuggestions });
  function drawSuggestions() {
    const draw = () => SUGGESTIONS.map((each, at) => suggestion(each, covers.value?.[at]));
    fillIfChanged(suggestions, [covers.value, link("search")], draw);
  }
  const invitation = () => [
    el("h1", {}, "Find photos by their colours"),
    el("p", {}, "Pick up to five and drag their shares, or begin with one of these."),
    suggestions,
  ];
  const controls = [section("Colours", picker.element), typed, shares];
  const show = queryPage(main, signal, controls, { invitation, nothing });

  return (given) => {
    const text = searchedText();
    const search = parseSearch(text);
    shares.hidden = !search.mixture.length;
    typed.hidden = !search.words;
    words.textContent = search.words;
    bar.show(search.mixture);
    picker.show(coloursIn(text));
    show(given, text ? { type: "search", text } : null);
    covers.set(text ? null : { scope: scopeOf(given) });
    drawSuggestions();
  };
}

/** The daemon's own message about unknown words is written for the command line. */
function nothing({ request, error }) {
  if (error?.code !== "unknown-words") return null;
  // A share or a hex value that is written wrongly has a message that says how.
  if (/[%#]/.test(request.text)) return paragraph(error.message);
  const { suggestions = [] } = error;
  const offer = (text) =>
    el("a.button", { href: link("search", { q: text }) }, `Search for “${text}”`);
  return [
    el("h1", {}, `Nothing found for “${request.text}”`),
    el("p", {}, "Check the spelling, try another word, or pick a colour from the palette."),
    suggestions.map(offer),
  ];
}

function bestMatches({ scope }) {
  const best = async ({ text }) =>
    (await ask({ type: "search", text, limit: 1, scope })).matches[0];
  return Promise.all(SUGGESTIONS.map(best));
}

/** Returns a link with the library's best match on its cover. */
function suggestion({ label, text }, match) {
  const background = `linear-gradient(${coloursIn(text).join() || "#ddd, #222"})`;
  const cover = el("span.cover", { style: { background } }, match && preview(match));
  return el("a", { href: link("search", { q: text }) }, cover, label);
}
