import { note } from "../address.js";
import { get } from "../api.js";
import { count, el, fill, save, tint } from "../dom.js";
import { empty, example, field, meter, pending, problem, row, table, wordLink } from "../parts.js";
import { lemmaOf, senseLine } from "../senses.js";

const PAGE = 50;

let left = null; // The list as it was when one of its links was followed.

/** Show the list of ambiguous terms. Going back to it from a word returns to the same row. */
export function termsView(given) {
  if (history.state?.left && left?.address === location.hash) {
    requestAnimationFrame(() => (left.link.focus(), scrollTo(0, left.scroll)));
    return left.view;
  }
  function onclick({ target }) {
    if (!target.matches("a")) return;
    left = { view, address: location.hash, link: target, scroll: scrollY };
    history.replaceState({ left: true }, "");
  }
  const view = el("div", { onclick }, filteredList(given));
  return view;
}

function filteredList(given) {
  const asked = () => ({ model: given.model, contains: filter.value, only_terms: true });
  const [list, trouble] = [el("div"), el("div")];
  const refresh = () =>
    fill(
      list,
      pending(() => ranking(asked())),
    );
  let typing;
  const filter = el("input", {
    id: "filter",
    type: "search",
    value: given.filter,
    autocapitalize: "none",
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(
        () => filter.isConnected && (note({ filter: filter.value }), refresh()),
        200,
      );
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
      field("Only terms that contain", filter),
      el("button", { class: "plain", onclick: download }, "Download as CSV"),
    ),
    trouble,
    list,
  ];
}

async function ranking(asked) {
  const page = (page_token) => get("ambiguous", { ...asked, page_size: PAGE, page_token });
  const first = await page("");
  if (!first.total)
    return empty(
      asked.contains
        ? `No ambiguous term contains “${asked.contains}”.`
        : "This model has no ambiguous terms.",
    );
  const shown = table(["Term", "Ambiguity", "Senses"], [], "terms");
  const foot = el("div");
  function add({ words, next_page_token }) {
    const rows = words.map(termRow);
    shown.tBodies[0].append(...rows);
    const more = async () => {
      const [next] = add(await page(next_page_token));
      next?.querySelector("a").focus();
    };
    fill(
      foot,
      next_page_token !== "" &&
        el("button", { class: "plain", onclick: () => fill(foot, pending(more)) }, "Show more"),
    );
    return rows;
  }
  add(first);
  return [
    el("h1", {}, `${count(first.total)} ambiguous ${first.total > 1 ? "terms" : "term"}`),
    shown,
    foot,
  ];
}

function termRow({ word, ambiguity, senses }) {
  const item = (sense, place) =>
    el(
      "li",
      { class: tint(place + 1) },
      senseLine(sense),
      sense.examples[0] && example(sense.examples[0], word, lemmaOf(sense)),
    );
  return row(wordLink(word), meter(ambiguity, "Ambiguity"), el("ol", {}, senses.map(item)));
}
