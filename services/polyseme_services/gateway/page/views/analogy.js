import { address } from "../address.js";
import { get } from "../api.js";
import { el, spoken } from "../dom.js";
import { empty, meter, pending, question, row, table, wordField, wordLink } from "../parts.js";

export function analogyView(given) {
  const fields = [
    wordField("This word", "a", given),
    wordField("is to", "b", given),
    wordField("as this is to what?", "c", given),
  ];
  const sample = el(
    "a",
    { href: address("analogy", { a: "france", b: "paris", c: "japan" }) },
    "France is to Paris as Japan is to what?",
  );
  return [
    question("analogy", fields, el("button", {}, "Solve")),
    given.a && given.b && given.c
      ? pending(() => solved(given))
      : empty("Give three words. ", given.model === "starter" && sample),
  ];
}

async function solved({ a, b, c, model }) {
  const { answers } = await get("analogy", { a, b, c, model });
  const answer = ({ word, similarity }) => row(wordLink(word), meter(similarity, "Similarity"));
  return [
    el("h1", {}, spoken(`${a} is to ${b} as ${c} is to ${answers[0].word}`)),
    table(["Answer", "Similarity"], answers.map(answer)),
  ];
}
