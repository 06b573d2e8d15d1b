import { get, post } from "../api.js";
import { barcode, histogram, neighbourhoodMap } from "../charts.js";
import { el, percent, spoken } from "../dom.js";
import { empty, pending, question, wordField, wordLink, wordLinks } from "../parts.js";
import { labelOf, lemmaOf, senseCard } from "../senses.js";

export const wordView = (given) => [
  question("word", wordField("Word", "word", given), el("button", {}, "Look up")),
  pending(given.word ? () => profile(given) : () => welcome(given)),
];

async function welcome({ model }) {
  const asked = { model, page_size: 12, only_terms: true };
  const found = await get("ambiguous", asked).catch((error) => {
    if (error.reason !== "MISSING_DATA") throw error;
  });
  const words = found?.words.map((one) => one.word) ?? [];
  return [
    el("h1", {}, "Which words have several meanings?"),
    empty(
      "Type a word to see its senses. ",
      words.length > 0 && ["Or try one of this model's most ambiguous: ", wordLinks(words), "."],
    ),
  ];
}

async function profile({ word, model, sense: chosen }) {
  const found = await get("profile", { word, model }).catch((error) => {
    if (error.reason !== "UNKNOWN_WORD") throw error;
    return { unknown: error.message };
  });
  if (found.unknown) return unknown(found.unknown);
  const { prediction, neighbours } = found;
  const rare = await rareSenses(prediction, model);
  return [
    el("h1", { dir: "auto" }, spoken(prediction.word)),
    el("h2", {}, "Senses, looked up"),
    lookedUp(prediction, rare, chosen),
    el("h2", {}, "Number of senses, predicted"),
    predicted(prediction),
    neighbours.length > 0 && neighbourhood(neighbours, prediction.senses),
    found.tps && [el("h2", {}, "Shape"), shape(found)],
  ];
}

async function rareSenses({ word, senses }, model) {
  if (!senses.length) return [];
  const { results } = await post("senses", { words: [word], model, all: true });
  return results[0].senses.filter((sense) => sense.rare);
}

function unknown(message) {
  const [problem, near] = message.split(/ Did you mean: (?=[^"]*\?$)/);
  return el(
    "div",
    { class: "problem", role: "alert" },
    el("p", {}, problem, near && [" Did you mean ", wordLinks(near.slice(0, -1).split(", ")), "?"]),
  );
}

/** Show a word's main senses, and its `rare` ones on request. The id `chosen` is highlighted. */
function lookedUp({ word, senses, ambiguous, ambiguity, note }, rare, chosen) {
  if (!senses.length) return el("p", {}, el("b", {}, "Not judged. "), note);
  const isInflected = [...senses, ...rare].some((sense) => lemmaOf(sense) !== word);
  function card(sense) {
    const shown = senseCard(sense, word, 1 + senses.indexOf(sense));
    if (sense.id !== chosen) return shown;
    shown.ariaCurrent = "true";
    requestAnimationFrame(() => shown.scrollIntoView({ block: "nearest" }));
    return shown;
  }
  const byLemma = (listed) =>
    [...Map.groupBy(listed, lemmaOf)].map(([lemma, own]) => [
      isInflected &&
        el("h3", {}, lemma === word ? "As a word of its own" : ["As a form of ", wordLink(lemma)]),
      el("div", { class: "cards" }, own.map(card)),
    ]);
  return el(
    "section",
    { class: "senses" },
    el(
      "p",
      {},
      el("b", {}, ambiguous ? `Ambiguous: ${senses.length} senses.` : "Not ambiguous: one sense."),
      ` Its ambiguity is ${ambiguity.toFixed(2)} of 1.`,
      isInflected && " Each share is among the uses of the word in the heading above it.",
    ),
    byLemma(senses),
    rare.length > 0 &&
      el(
        "details",
        { open: rare.some((sense) => sense.id === chosen) },
        el("summary", {}, `${rare.length} rare ${rare.length > 1 ? "senses" : "sense"}`),
        byLemma(rare),
      ),
  );
}

function predicted(prediction) {
  const { probability, sense_count, dictionary_senses, senses, note } = prediction;
  const [low, high] = [
    Math.ceil(prediction.sense_count_low),
    Math.floor(prediction.sense_count_high),
  ];
  const listed = dictionary_senses ? `lists ${dictionary_senses}` : "lacks it";
  return el(
    "section",
    { class: "card predicted" },
    probability === undefined
      ? el("p", { class: "figure" }, "Not predicted")
      : [
          el("h3", {}, "How many finer senses would a dictionary list?"),
          el(
            "p",
            { class: "figure" },
            `About ${sense_count.toFixed(1)}`,
            el("small", {}, ` the dictionary ${listed}`),
          ),
          el(
            "p",
            {},
            "This is predicted from the word's vector alone, without the senses above. ",
            `The 80% interval is ${low === high ? low : `${low} to ${high}`}. `,
            `The probability of several is ${probability.toFixed(2)}.`,
          ),
        ],
    // For a word without senses, the note is shown in their place.
    senses.length > 0 && note !== "" && el("p", { class: "quiet" }, note),
  );
}

const neighbourhood = (neighbours, senses) => [
  el("h2", {}, "Neighbourhood"),
  el(
    "p",
    { class: "quiet" },
    "Words that lie close together are used alike.",
    senses.length > 1 && " Each has the colour of the sense that it is nearest to.",
  ),
  el("div", { class: "card" }, neighbourhoodMap(neighbours, senses.map(labelOf))),
];

function shape({ deaths, tps, dimension }) {
  const panel = (heading, chart, sentence) =>
    el("section", { class: "card" }, el("h3", {}, heading), chart, el("p", {}, sentence));
  const rank = (standing) =>
    `That is above ${percent(standing.share_below)} of the model's frequent words.`;
  return [
    el(
      "div",
      { class: "cards" },
      panel(
        "Persistence barcode",
        barcode(deaths),
        "Each bar is a group of neighbours, and ends at the distance where it joins another. Long bars are directions that stay apart.",
      ),
      panel(
        `Topological polysemy: ${tps.value.toFixed(1)}`,
        histogram(tps),
        `Half the bars' total length: how scattered the directions to its neighbours are. ${rank(tps)}`,
      ),
      dimension &&
        panel(
          `Local dimension: ${dimension.value.toFixed(1)}`,
          histogram(dimension),
          `In how many independent directions its neighbours spread. ${rank(dimension)}`,
        ),
    ),
    el(
      "p",
      { class: "quiet" },
      "These are measurements. They are not the reasons for the answers above.",
    ),
  ];
}
