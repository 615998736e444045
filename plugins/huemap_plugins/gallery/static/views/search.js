// Photos by colours, words and years: typed, or mixed from a palette. With no text, the newest.

import { amended, link, parameters } from "../address.js";
import { ask } from "../api.js";
import { ShareBar } from "../colour/bar.js";
import { coloursIn, parseSearch, textOf, toggleColour } from "../colour/mixture.js";
import { colourName, palette } from "../colour/palette.js";
import { el, fillIfChanged, iconButton, section } from "../dom.js";
import { exampleTexts } from "../examples.js";
import { isFiltered, scopeOf } from "../filters/filters.js";
import { searchFor, typedText } from "../header.js";
import { currentList } from "../list/list.js";
import { queryPage } from "../list/page.js";
import { preview } from "../previews.js";
import { Resource } from "../resource.js";
import { hasSubjectModel } from "../status.js";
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
  const examples = el(".offers");
  const starts = new Resource(signal, { load: startingPoints, onChange: drawSuggestions });
  function drawSuggestions() {
    const { covers = [], texts = [] } = starts.value ?? {};
    const found = () => covers.map((match, at) => match && suggestion(SUGGESTIONS[at], match));
    fillIfChanged(suggestions, covers, found);
    const newest = el("a.button", { href: link("search", { newest: 1 }) }, "Newest photos");
    fillIfChanged(examples, texts, () => [texts.map((text) => offer(text, text)), newest]);
  }
  const invitation = () => [
    el("h1", {}, "Find photos by whatever you remember"),
    el("p", {}, "Type a name, a place or a year, pick up to five colours, or do both."),
    examples,
    suggestions,
  ];
  // A colour may be a name as well, which the list's notice then says.
  const otherMeanings = el(".offers");
  function drawOtherMeanings() {
    const texts = currentList.value?.suggestions ?? [];
    const draw = () => texts.map((text) => offer(text, `Search for the word ${text}`));
    fillIfChanged(otherMeanings, [texts, amended({})], draw);
  }
  const controls = [section("Colours", picker.element), typed, shares];
  const show = queryPage(main, signal, controls, {
    invitation,
    nothing,
    controls: otherMeanings,
    onChange: drawOtherMeanings,
  });

  return (given) => {
    const text = searchedText();
    const search = parseSearch(text);
    shares.hidden = !search.mixture.length;
    typed.hidden = !search.words;
    words.textContent = search.words;
    bar.show(search.mixture);
    picker.show(coloursIn(text));
    const hasList = text || isFiltered(scopeOf(given)) || given.has("newest");
    show(given, hasList ? { type: "search", text } : null);
    starts.set(hasList ? null : {});
    drawSuggestions();
  };
}

const offer = (q, label) => el("a.button", { href: amended({ q }) }, label);

/** The daemon's own message about unknown words is written for the command line. */
function nothing({ error }) {
  if (!error?.unknown?.length) return null;
  const words = new Intl.ListFormat("en-GB").format(error.unknown.map((word) => `“${word}”`));
  const model = el("a", { href: link("library") }, "the subject model");
  // This is drawn again only when the message changes, so the status must not decide it.
  const yet = error.message.includes(" yet: ") ? " yet" : "";
  return [
    el("h1", {}, `Nothing found for ${words}${yet}`),
    el("p", {}, "Check the spelling, try another word, or pick a colour from the palette."),
    !hasSubjectModel() && el("p", {}, "To find things by what they look like, add ", model, "."),
    error.suggestions.map((text) => offer(text, `Search for “${text}”`)),
  ];
}

/** Returns the best match of each suggested mixture, if it has one, and the texts to try. */
async function startingPoints() {
  const best = async ({ text }) => (await ask({ type: "search", text, limit: 1 })).matches[0];
  const [texts, ...covers] = await Promise.all([exampleTexts(), ...SUGGESTIONS.map(best)]);
  return { texts, covers };
}

/** Returns a link with the library's best match on its cover. */
function suggestion({ label, text }, match) {
  const background = `linear-gradient(${coloursIn(text).join() || "#ddd, #222"})`;
  const cover = el("span.cover", { style: { background } }, preview(match));
  return el("a", { href: link("search", { q: text }) }, cover, label);
}
