import { get } from "../api.js";
import { barcode, histogram, neighbourhoodMap } from "../charts.js";
import { el, percent, spoken, tint } from "../dom.js";
import { badge, empty, example, pending, question, wordField, wordLinks } from "../parts.js";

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

async function profile({ word, model }) {
  const found = await get("profile", { word, model }).catch((error) => {
    if (error.reason !== "UNKNOWN_WORD") throw error;
    return { unknown: error.message };
  });
  if (found.unknown) return unknown(found.unknown);
  const { prediction, neighbours } = found;
  const several = prediction.senses.length > 1;
  return [
    el("h1", { dir: "auto" }, spoken(prediction.word)),
    el("div", { class: "pair" }, verdict(prediction), dictionary(prediction)),
    prediction.note !== "" && el("p", { class: "quiet" }, prediction.note),
    prediction.senses.length > 0 && [
      el("h2", {}, several ? "Senses" : "Its sense"),
      el(
        "div",
        { class: "cards" },
        prediction.senses.map((sense, i) => senseCard(prediction.word, sense, i + 1)),
      ),
    ],
    el("h2", {}, "Neighbourhood"),
    el(
      "p",
      { class: "quiet" },
      "Words that lie close together are used alike.",
      several && " Each has the colour of the sense that it is nearest to.",
    ),
    el("div", { class: "card" }, neighbourhoodMap(neighbours)),
    found.tps && [el("h2", {}, "Shape"), shape(found)],
  ];
}

function unknown(message) {
  const [problem, near] = message.split(/ Did you mean: (?=[^"]*\?$)/);
  return el(
    "div",
    { class: "problem", role: "alert" },
    el("p", {}, problem, near && [" Did you mean ", wordLinks(near.slice(0, -1).split(", ")), "?"]),
  );
}

const figure = (heading, value, ...explanation) =>
  el(
    "section",
    { class: "card" },
    el("h3", {}, heading),
    el("p", { class: "figure" }, value),
    el("p", {}, explanation),
  );

function verdict({ senses, ambiguous, ambiguity }) {
  const heading = "Does it need disambiguating?";
  if (!senses.length) return figure(heading, "Not judged", "The note below says why.");
  const answer = ambiguous ? `Yes: ${senses.length} senses` : "No: one sense";
  return figure(
    heading,
    answer,
    `Its ambiguity is ${ambiguity.toFixed(2)} of 1, from the vectors alone.`,
  );
}

function dictionary({
  probability,
  sense_count,
  sense_count_low,
  sense_count_high,
  dictionary_senses,
}) {
  const heading = "How many finer senses would a dictionary list?";
  if (probability === undefined)
    return figure(heading, "Not predicted", "This model has no predictor.");
  const [low, high] = [Math.ceil(sense_count_low), Math.floor(sense_count_high)];
  return figure(
    heading,
    [
      `About ${sense_count.toFixed(1)}`,
      el(
        "small",
        {},
        dictionary_senses
          ? ` the dictionary lists ${dictionary_senses}`
          : " the dictionary lacks it",
      ),
    ],
    `The 80% interval is ${low === high ? low : `${low} to ${high}`}. `,
    `The probability of several is ${probability.toFixed(2)}.`,
  );
}

function senseCard(word, { weight, share, words, examples }, number) {
  const amounts = `${percent(weight)} of the vector${share === undefined ? "" : `, ${percent(share)} of the uses`}`;
  return el(
    "article",
    { class: `card sense ${tint(number)}` },
    el("h3", {}, badge(number), " ", amounts),
    el("p", { class: "names" }, wordLinks(words)),
    examples.map((one) => example(one, word)),
  );
}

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
