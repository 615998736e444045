// Photos like some examples, and unlike others.

import { amended, go } from "../address.js";
import { button, choice, el, fill, iconButton, section } from "../dom.js";
import { choosePicture } from "../intake.js";
import { preview } from "../previews.js";
import { resultsPage } from "../results/page.js";

const SIMILARITIES = {
  look: "Look",
  colour: "Colour",
};

export function mount(main, signal) {
  const lists = { like: el(".examples"), unlike: el(".examples") };
  const sections = { like: section("Like", lists.like), unlike: section("Unlike", lists.unlike) };
  const by = choice("Compare by", SIMILARITIES, (value) => go(amended({ by: value })));
  const show = resultsPage(main, signal, sections.like, sections.unlike, section("Compare by", by.element));

  return (given) => {
    const [like, unlike] = [given.getAll("like"), given.getAll("unlike")];
    const request = { type: "similar", like, unlike, by: given.get("by") ?? "look" };
    for (const side of ["like", "unlike"]) {
      sections[side].hidden = !request[side].length;
      if (lists[side].dataset.ids === `${request[side]}`) continue;
      lists[side].dataset.ids = request[side];
      fill(lists[side], request[side].map((id) => example(side, id, request[side])));
    }
    by.show(request.by);
    show(given, like.length ? request : null, ...invitation());
  };
}

function example(side, id, all) {
  const noun = `${side === "like" ? "example" : "counter-example"} ${all.indexOf(id) + 1}`;
  const onclick = (event) => {
    event.preventDefault();
    go(amended({ photo: id }));
  };
  const remove = () => go(amended({ [side]: all.filter((other) => other !== id) }));
  return el(
    ".example",
    {},
    el("a", { href: amended({ photo: id }), "aria-label": `View ${noun}`, onclick }, preview({ id })),
    iconButton(`Remove ${noun}`, remove, "close"),
  );
}

const invitation = () => [
  el("h1", {}, "Find photos that look like a picture"),
  el("p", {}, "Drop or paste one here, or open any photo and choose “Find similar”."),
  button("Choose a picture", choosePicture, "picture", { "data-main": true }),
];
