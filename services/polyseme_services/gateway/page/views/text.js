import { address, go, note } from "../address.js";
import { post } from "../api.js";
import { count, el, fill, percent, tint } from "../dom.js";
import { empty, field, pending, row, table, wordLink } from "../parts.js";
import { labelOf, lemmaOf, senseLine } from "../senses.js";
import { withTooltips } from "../tooltip.js";

const SAMPLE =
  "Dissolve the salt in water to make a weak solution. We have not found a solution to that problem.\n" +
  "The cell divides into two daughter cells. The prisoner was locked in his cell.";

/** Show a text with its senses marked. The tab stores the text, and only a shared link holds it. */
export function textView({ model, text: shared }) {
  if (shared) {
    sessionStorage.setItem("text", shared);
    note({ text: "" });
  }
  const text = sessionStorage.getItem("text");
  const show = (event, chosen) => {
    event.preventDefault();
    sessionStorage.setItem("text", chosen);
    go("text");
  };
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form.requestSubmit();
  const area = el(
    "textarea",
    { name: "text", id: "text", rows: 6, required: true, dir: "auto", onkeydown },
    text,
  );
  const sample = { href: address("text"), onclick: (event) => show(event, SAMPLE) };
  return [
    el(
      "form",
      { class: "question", onsubmit: (event) => show(event, area.value) },
      field("Text", area, "whole"),
      el("button", {}, "Mark the senses"),
    ),
    text
      ? [pending(() => marked(text, model)), sharing(text)]
      : empty(
          "Paste a text to see which sense each ambiguous word has in it. ",
          model === "starter" && el("a", sample, "Try a sample."),
        ),
  ];
}

function sharing(text) {
  const part = el("div", { class: "question" });
  function onclick() {
    const value = new URL(address("text", { text }), location.href).href;
    const link = el("input", { id: "link", readonly: true, value });
    fill(part, field("Copy this link. It holds the whole of the marked text.", link, "whole"));
    link.select();
  }
  fill(part, el("button", { class: "plain", onclick }, "Make a link to share this text"));
  return part;
}

async function marked(text, model) {
  const { results } = await post("senses:disambiguateText", { text, model });
  if (!results.length) return empty("This model finds no ambiguous word in the text.");
  const uses = results.filter((one, i) => !i || one.start >= results[i - 1].end);
  const tallies = tally(uses);
  const characters = [...text]; // The API counts code points, and JavaScript's strings do not.
  const [pieces, marks] = [[], new Map()];
  let done = 0;
  for (const use of uses) {
    const written = characters.slice(use.start, use.end).join("");
    const link = mark(use, written, tallies.get(use.sense.id).colour);
    pieces.push(characters.slice(done, use.start).join(""), link);
    marks.set(link, use);
    done = use.end;
  }
  pieces.push(characters.slice(done).join(""));
  const [{ sense, encoder }] = uses;
  return [
    el("h1", {}, `${count(uses.length)} ${uses.length > 1 ? "senses" : "sense"} marked`),
    withTooltips(el("p", { class: "card passage", dir: "auto" }, pieces), (link) =>
      explanation(marks.get(link)),
    ),
    el(
      "p",
      { class: "quiet" },
      "Each mark ends in the label of its sense. Point at it, or tab to it, to read more. ",
      "A dashed outline and a question mark mean undecided: no sense fits, or the context decides nothing.",
      encoder === "static" &&
        sense.definition !== "" &&
        " The less accurate static encoder read this text. For the default one, run “polyseme download” where the gateway runs.",
    ),
    table(
      ["Word", "Sense", "Uses"],
      [...tallies.values()].sort((a, b) => a.lemma.localeCompare(b.lemma)).map(tallyRow),
    ),
  ];
}

/** Count each sense's uses, by its id. A lemma's senses take the colours in the order they come. */
function tally(uses) {
  const [tallies, colours] = [new Map(), new Map()];
  for (const { sense, decided } of uses) {
    if (!tallies.has(sense.id)) {
      const lemma = lemmaOf(sense);
      const colour = 1 + (colours.get(lemma) ?? 0);
      colours.set(lemma, colour);
      tallies.set(sense.id, { sense, lemma, colour, decided: 0, undecided: 0 });
    }
    tallies.get(sense.id)[decided ? "decided" : "undecided"] += 1;
  }
  return tallies;
}

function tallyRow({ sense, lemma, colour, decided, undecided }) {
  const uses = [decided && count(decided), undecided && `${count(undecided)}\u00a0undecided`];
  return row(
    wordLink(lemma),
    el("span", { class: tint(colour) }, senseLine(sense)),
    uses.filter(Boolean).join(", and "),
  );
}

function mark({ sense, decided }, written, colour) {
  // A part of a vector is labelled with two words, of which one is enough here.
  const label = sense.origin === "vectors" ? labelOf(sense).split(", ")[0] : labelOf(sense);
  return el(
    "a",
    {
      href: address("word", { word: lemmaOf(sense), sense: sense.id }),
      class: decided ? `use ${tint(colour)}` : "use undecided",
      "data-sense": decided ? label : `${label}?`,
    },
    written,
  );
}

const explanation = ({ sense, confidence, decided }) => [
  !decided && el("p", {}, "Undecided. The best guess is:"),
  el("p", {}, senseLine(sense)),
  el("p", { class: "quiet" }, el("bdi", {}, sense.id), `, with confidence ${percent(confidence)}`),
];
