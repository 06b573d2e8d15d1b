import { note } from "../address.js";
import { get, save } from "../api.js";
import { count, el, fill, spoken, tint } from "../dom.js";
import { empty, example, meter, pending, problem, row, table, wordLink } from "../parts.js";

const PAGE = 50;

export function termsView(given) {
  const asked = () => ({ model: given.model, contains: filter.value, only_ambiguous: true });
  const [list, trouble] = [el("div"), el("div")];
  const refresh = () => fill(list, pending(() => ranking(asked())));
  let typing;
  const filter = el("input", {
    id: "filter",
    type: "search",
    value: given.filter,
    autocapitalize: "none",
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(() => filter.isConnected && (note({ filter: filter.value }), refresh()), 200);
    },
  });
  async function download() {
    try {
      fill(trouble);
      save((await get("ambiguous:csv", asked())).csv, `${given.model}-ambiguous.csv`);
    } catch (error) {
      fill(trouble, problem(error));
    }
  }
  refresh();
  return [
    el(
      "div",
      { class: "question" },
      el("div", { class: "field" }, el("label", { for: "filter" }, "Only terms that contain"), filter),
      el("button", { class: "plain", onclick: download }, "Download as CSV"),
    ),
    trouble,
    list,
  ];
}

async function ranking(asked) {
  const page = (page_token) => get("ambiguous", { ...asked, page_size: PAGE, page_token });
  const first = await page("");
  if (!first.total) return empty(asked.contains ? `No ambiguous term contains “${asked.contains}”.` : "This model has no ambiguous terms.");
  const shown = table(["Term", "Ambiguity", "Senses"], [], "terms");
  const foot = el("div");
  function add({ words, next_page_token }) {
    const rows = words.map(termRow);
    shown.tBodies[0].append(...rows);
    const more = async () => {
      const [next] = add(await page(next_page_token));
      next?.querySelector("a").focus();
    };
    fill(foot, next_page_token !== "" && el("button", { class: "plain", onclick: () => fill(foot, pending(more)) }, "Show more"));
    return rows;
  }
  add(first);
  return [el("h1", {}, `${count(first.total)} ambiguous ${first.total > 1 ? "terms" : "term"}`), shown, foot];
}

function termRow({ word, ambiguity, senses }) {
  const sense = ({ words, examples }, i) =>
    el("li", { class: tint(i + 1) }, el("span", { class: "badge" }, i + 1), " ", words.map(spoken).join(", "), examples[0] && example(examples[0], word));
  return row(wordLink(word), [meter(ambiguity, "Ambiguity"), ` ${ambiguity.toFixed(2)}`], el("ol", {}, senses.map(sense)));
}
