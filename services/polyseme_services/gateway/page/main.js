// Shows the view that the address names.

import { address, go, here } from "./address.js";
import { get } from "./api.js";
import { el, fill } from "./dom.js";
import { empty } from "./parts.js";
import { analogyView } from "./views/analogy.js";
import { jobView } from "./views/job.js";
import { mapView } from "./views/map.js";
import { modelsView } from "./views/models.js";
import { termsView } from "./views/terms.js";
import { textView } from "./views/text.js";
import { wordView } from "./views/word.js";

const VIEWS = new Map([
  ["word", wordView],
  ["text", textView],
  ["terms", termsView],
  ["map", mapView],
  ["analogy", analogyView],
  ["models", modelsView],
  ["job", jobView],
]);
const main = document.querySelector("main");
const chooser = document.querySelector("#model");
let models = [];

function show() {
  const { view, given } = here();
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  document.title = [given.word, view[0].toUpperCase() + view.slice(1), "Polyseme"]
    .filter(Boolean)
    .join(" · ");
  fill(main, VIEWS.get(view)?.(given) ?? empty("There is no such view. Choose one above."));
  for (const link of document.querySelectorAll("[data-view]")) {
    link.href = address(link.dataset.view);
    if (link.closest("nav")) link.ariaCurrent = link.dataset.view === view ? "page" : null;
  }
  offerModels();
  if (view === "models" || !models.includes(given.model)) listModels();
  if (!focused) return;
  // Focus returns to the same field, except on a phone, whose keyboard would cover the answer.
  const same =
    matchMedia("(hover: hover)").matches && focused.id && document.getElementById(focused.id);
  (same || main).focus({ preventScroll: true });
  if (same) same.select?.();
  scrollTo(0, 0);
}

function offerModels() {
  const { model } = here().given;
  fill(
    chooser,
    [...new Set([...models, model])].map((name) =>
      el("option", { selected: name === model }, name),
    ),
  );
}

async function listModels() {
  const found = await get("models").catch(() => null); // The view shows the error.
  models = found?.models.map((model) => model.name) ?? models;
  offerModels();
}

chooser.addEventListener("change", () => {
  const { view, given } = here();
  // A place on the map, and a sense's id, mean nothing in another model.
  go(view, { ...(view !== "map" && given), sense: "", model: chooser.value });
});
addEventListener("hashchange", show);
show();
