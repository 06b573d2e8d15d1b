// The parts of the page that several views share.

import { address, go } from "./address.js";
import { get } from "./api.js";
import { el, fill, spoken } from "./dom.js";

/** Return an element that shows `waiting`, and then what `make` resolves to, or its error. */
export function pending(make, waiting = "Loading…") {
  const part = el("div");
  async function attempt() {
    part.setAttribute("aria-busy", "true");
    fill(part, el("p", { class: "waiting", role: "status" }, waiting));
    try {
      fill(part, await make());
    } catch (error) {
      fill(part, problem(error, attempt));
    }
    part.removeAttribute("aria-busy");
  }
  attempt();
  return part;
}

const LASTING = ["UNKNOWN_WORD", "NOT_FOUND", "INVALID_ARGUMENT", "MISSING_DATA", "BAD_FILE"];

const FIELDS = new Map([
  ["text_field", "Text column"],
  ["column", "Text column"],
  ["words", "Word list"],
  ["tensor", "Tensor"],
]);

/** Replace the API's name for a setting, in a message or a note, by the page's own. */
export const reworded = (message) =>
  message.replace(/`(\w+)`/g, (whole, name) =>
    FIELDS.has(name) ? `“${FIELDS.get(name)}” under “Make a model”` : whole,
  );

/** Show an error, with a button that calls `again` if another try could succeed. */
export function problem(error, again) {
  return el(
    "div",
    { class: "problem", role: "alert" },
    el("p", {}, reworded(error.message)),
    again &&
      !LASTING.includes(error.reason) &&
      el("button", { class: "plain", onclick: again }, "Try again"),
  );
}

export const empty = (...children) => el("p", { class: "empty" }, children);

export const wordLink = (word) =>
  el("a", { href: address("word", { word }), dir: "auto" }, spoken(word));

export const wordLinks = (words) => words.map((word, place) => [place > 0 && ", ", wordLink(word)]);

/** Return a form that, when submitted, goes to `view` with its fields as the parameters. */
export function question(view, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    go(view, Object.fromEntries(new FormData(event.target)));
  };
  return el("form", { class: "question", onsubmit }, children);
}

export const field = (label, control, kind = "") =>
  el("div", { class: `field ${kind}` }, el("label", { for: control.id }, label), control);

/** Return a labelled field that completes the model's words, as a WAI-ARIA combobox. */
export function wordField(label, name, given) {
  const list = el("ul", {
    role: "listbox",
    id: `${name}-options`,
    "aria-label": "Completions",
    hidden: true,
  });
  let words = [];
  let chosen = -1;
  const input = el("input", {
    name,
    id: name,
    value: given[name],
    required: true,
    maxlength: 1000,
    role: "combobox",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
    onblur: () => offer([]),
    async oninput() {
      const prefix = input.value;
      const found =
        prefix.trim() &&
        (await get("completions", { prefix, model: given.model }).catch(() => null));
      if (prefix === input.value && document.activeElement === input)
        offer(found ? found.words : []);
    },
    onkeydown(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && words.length)
        offer(words, (Math.max(chosen, -Math.max(step, 0)) + step + words.length) % words.length);
      else if (event.key === "Enter" && chosen >= 0) take(words[chosen]);
      else return event.key === "Escape" && offer([]);
      event.preventDefault();
    },
  });

  function offer(found, place = -1) {
    [words, chosen] = [found, place];
    const option = (word, i) => {
      const onmousedown = (event) => (event.preventDefault(), take(word));
      return el(
        "li",
        {
          role: "option",
          id: `${list.id}-${i}`,
          "aria-selected": String(i === place),
          onmousedown,
        },
        spoken(word),
      );
    };
    fill(list, words.map(option)).hidden = !words.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", place < 0 ? "" : `${list.id}-${place}`);
  }

  function take(word) {
    input.value = word;
    offer([]);
    if (input.form.checkValidity()) input.form.requestSubmit();
  }

  const labelled = field(label, input);
  labelled.append(list);
  return labelled;
}

/** Return a quoted sentence with its source. The words, with any short ending, are in bold. */
export function example({ text, file, line, page }, ...words) {
  const pattern = words
    .map((word) =>
      word
        .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
        .replaceAll("_", "[\\s_-]")
        .replace(/e$/, "(?:e|(?=ing))"),
    )
    .join("|");
  const pieces = text.split(
    new RegExp(`(?<![\\p{L}\\p{N}])((?:${pattern})\\p{L}{0,4})(?!\\p{L})`, "iu"),
  );
  return el(
    "blockquote",
    { dir: "auto" },
    pieces.map((piece, place) => (place % 2 ? el("b", {}, piece) : piece)),
    " ",
    el("cite", {}, file, page ? `, page ${page}` : line > 0 && `, line ${line}`),
  );
}

export const meter = (value, label) => [
  el("meter", { value, "aria-label": label }),
  ` ${value.toFixed(2)}`,
];

export const table = (headings, rows, kind) =>
  el(
    "table",
    { class: kind },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        headings.map((heading) => el("th", { scope: "col" }, heading)),
      ),
    ),
    el("tbody", {}, rows),
  );

export const row = (...cells) =>
  el(
    "tr",
    {},
    cells.map((cell) => el("td", {}, cell)),
  );
