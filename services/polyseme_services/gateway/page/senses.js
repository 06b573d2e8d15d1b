// How a sense is named and shown, whether it has a definition or only the words that go with it.

import { el, percent, spoken, tint } from "./dom.js";
import { example, wordLinks } from "./parts.js";

const ORIGINS = new Map([
  ["dictionary", "from the dictionary"],
  ["corpus", "found in the text"],
  ["vectors", "found in the vectors"],
  ["user", "added or changed by hand"],
]);

/** Return the lemma in a sense's id: "leaf" for "leaf#2". */
export const lemmaOf = ({ id }) => id.slice(0, id.lastIndexOf("#"));

/** Return a sense's label. Only a sense of a tiny model has no words to be named after. */
export const labelOf = ({ label, id }) => spoken(label || id);

/** Return a sense's label and definition as one line, or the words that name a part of a vector. */
export function senseLine(sense) {
  const { definition, words, origin } = sense;
  const name = origin === "vectors" && words.length ? words.map(spoken).join(", ") : labelOf(sense);
  return [el("span", { class: "label", dir: "auto" }, name), " ", definition];
}

/** Return a card with all that is known of a sense of `word`, in the colour with this number. */
export function senseCard(sense, word, colour) {
  const { id, definition, words, examples, origin } = sense;
  return el(
    "article",
    { class: `card sense ${tint(colour)}` },
    el("h4", { class: "label", dir: "auto" }, labelOf(sense)),
    definition !== "" && el("p", { class: "definition" }, definition),
    el("p", { class: "quiet" }, amounts(sense)),
    examples.map((one) => example(one, word, lemmaOf(sense))),
    el(
      "footer",
      { class: "quiet" },
      words.length > 0 && el("p", { class: "names" }, "Goes with ", wordLinks(words)),
      el("p", {}, el("bdi", {}, id), `, ${ORIGINS.get(origin) ?? origin}`),
    ),
  );
}

function amounts({ origin, weight, share }) {
  const ofUses = `${share < 0.01 ? "Under 1%" : percent(share)} of the uses in the model's text`;
  const parts = [
    share !== undefined && ofUses,
    origin === "vectors" && `${percent(weight)} of the vector`,
  ];
  return parts.filter(Boolean).join(", ") || "Too seldom in the model's text to have a share";
}
