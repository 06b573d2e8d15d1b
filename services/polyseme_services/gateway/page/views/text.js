import { address, go, note } from "../address.js";
import { post } from "../api.js";
import { count, el, fill, percent, spoken, tint } from "../dom.js";
import { badge, empty, field, pending, row, table, wordLink } from "../parts.js";

const SAMPLE =
  "Dissolve the salt in water to make a weak solution. We have not found a solution to that problem.\n" +
  "He caught a bass in the lake. She plays bass in a jazz band.";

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
  const characters = [...text]; // The API counts code points, and JavaScript's strings do not.
  const pieces = [];
  const senses = new Map();
  let done = 0;
  for (const use of results.filter((one, i) => !i || one.start >= results[i - 1].end)) {
    pieces.push(
      characters.slice(done, use.start).join(""),
      mark(use, characters.slice(use.start, use.end).join("")),
    );
    done = use.end;
    senses.set(use.sense.id, { ...use, uses: 1 + (senses.get(use.sense.id)?.uses ?? 0) });
  }
  const sorted = [...senses.values()].sort((a, b) => a.sense.id.localeCompare(b.sense.id));
  return [
    el(
      "h1",
      {},
      `${count(results.length)} ${results.length > 1 ? "uses of ambiguous words" : "use of an ambiguous word"}`,
    ),
    el("p", { class: "card passage", dir: "auto" }, pieces, characters.slice(done).join("")),
    el(
      "p",
      { class: "quiet" },
      "The small word after each mark names its sense. A dashed outline is a guess: the context decides nothing.",
    ),
    table(
      ["Word", "Sense", "Uses"],
      sorted.map(({ word, sense, uses }) =>
        row(
          wordLink(word),
          [badge(place(sense)), " ", sense.words.map(spoken).join(", ")],
          count(uses),
        ),
      ),
    ),
  ];
}

const place = (sense) => sense.id.split("#").pop();

function mark({ word, sense, confidence, decided }, written) {
  const title = `${sense.words.map(spoken).join(", ")} (${percent(confidence)} sure)`;
  return el(
    "a",
    {
      href: address("word", { word }),
      class: `use ${tint(place(sense))}${decided ? "" : " guess"}`,
      title,
      "data-sense": spoken(sense.words[0] ?? ""),
    },
    written,
  );
}
