import { address, go } from "../address.js";
import { discard, get, post, upload } from "../api.js";
import { count, el, fill } from "../dom.js";
import { empty, field, pending, problem, reworded, row, table } from "../parts.js";
import { jobState, jobTitle } from "./job.js";

const SHOWN_JOBS = 10;

export const modelsView = () => [
  el("h1", {}, "Make a model"),
  newModelForm(),
  el("h2", {}, "Models"),
  pending(models),
  el("h2", {}, "Recent jobs"),
  pending(jobs),
];

async function models() {
  const model = ({ name, words, language, notes }) =>
    row(
      el("a", { href: address("word", { model: name }) }, name),
      count(words),
      language || "unknown",
      reworded(notes.join(" ")),
    );
  return table(["Name", "Words", "Language", "Notes"], (await get("models")).models.map(model));
}

async function jobs() {
  const found = (await get("jobs", { page_size: SHOWN_JOBS })).jobs;
  const job = (one) =>
    row(
      el("a", { href: address("job", { id: one.id }) }, jobTitle(one)),
      jobState(one),
      one.started && new Date(one.started).toLocaleString(),
    );
  return found.length
    ? table(["Job", "State", "Started"], found.map(job))
    : empty("No job has run yet.");
}

function newModelForm() {
  const choice = (type, name, value, ...label) =>
    el(
      "label",
      { class: "choice" },
      el("input", { type, name, value, checked: value === "text" }),
      el("span", {}, label),
    );
  const input = (name, label, attributes) =>
    field(label, el("input", { name, id: name, ...attributes }));
  const [status, button] = [el("div", { class: "whole" }), el("button", {}, "Upload and start")];
  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    try {
      const job = await start(new FormData(event.target), status);
      if (status.isConnected) go("job", { id: job.id });
    } catch (error) {
      fill(status, problem(error));
    }
    button.disabled = false;
  }
  return el(
    "form",
    { class: "card question", onsubmit },
    el(
      "fieldset",
      { class: "whole" },
      el("legend", {}, "From"),
      choice(
        "radio",
        "kind",
        "text",
        el("b", {}, "Text"),
        ": plain text, PDF, Word, web pages, e-books, email, tables, JSON and more, also in a " +
          "zip or tar archive. Senses need a few million words.",
      ),
      choice(
        "radio",
        "kind",
        "vectors",
        el("b", {}, "Vectors"),
        ": one file of word2vec, GloVe or fastText, a table, or a matrix (.npy, .npz, " +
          "safetensors) with a file of its words.",
      ),
    ),
    input("files", "Files, which may be compressed", {
      type: "file",
      multiple: true,
      required: true,
    }),
    input("name", "Name", {
      required: true,
      pattern: "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.\\-]{0,49}",
      title: "Letters, digits, dots, hyphens and underscores",
      autocapitalize: "none",
    }),
    el(
      "div",
      { class: "whole row for-text" },
      input("column", "Text column, if a table has several", { autocapitalize: "none" }),
    ),
    el(
      "div",
      { class: "whole row for-vectors" },
      input("words", "Word list, if the matrix has no words", { type: "file" }),
      input("tensor", "Tensor, if the file has several", { autocapitalize: "none" }),
    ),
    el(
      "div",
      { class: "whole" },
      choice("checkbox", "replace", "yes", "Replace a model of that name"),
    ),
    button,
    status,
  );
}

async function start(form, status) {
  const [files, name, replace] = [form.getAll("files"), form.get("name"), form.has("replace")];
  const isText = form.get("kind") === "text";
  if (!isText && files.length > 1) throw new Error("Vectors come in one file. Choose only that.");
  if (!isText && form.get("words").name) files.push(form.get("words"));
  // The gateway would say so too, but only after the upload.
  if (!replace && (await get("models")).models.some((model) => model.name === name)) {
    throw new Error(`There is a model “${name}”. Choose another name, or tick Replace.`);
  }
  const bar = el("progress", {
    max: files.reduce((sum, file) => sum + file.size, 1),
    value: 0,
    "aria-label": "Upload",
  });
  fill(
    status,
    el("p", { role: "status" }, "Uploading. Keep this tab open until the job starts."),
    bar,
  );
  const ids = [];
  try {
    for (const file of files) ids.push(await upload(file, (bytes) => (bar.value += bytes)));
    const [column, tensor] = [form.get("column").trim(), form.get("tensor").trim()];
    const text = { files: ids, text_field: column };
    if (isText) return await post("models:train", { name, replace, text });
    const [file, words] = ids;
    return await post("models:import", { name, replace, file, words, column, tensor });
  } catch (error) {
    ids.forEach(discard);
    throw error;
  }
}
