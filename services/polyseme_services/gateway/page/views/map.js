import { note } from "../address.js";
import { get } from "../api.js";
import { Canvas } from "../canvas.js";
import { count, el, fill, spoken } from "../dom.js";
import { steer } from "../gestures.js";
import { field, pending, wordField, wordLink } from "../parts.js";

const CLUSTERS = [
  "#2a6fdb",
  "#e8710a",
  "#1a9e6c",
  "#d6336c",
  "#8a5cd6",
  "#0fa3b1",
  "#c9a100",
  "#8c5a3c",
  "#7cb518",
  "#e883c8",
  "#6b7a90",
  "#c62828",
];
const AMBIGUITY = [
  ["#a9b2c0", "One sense, or not judged", (value) => value <= 0.5],
  ["#f2a93b", "Ambiguous", (value) => value < 0.8],
  ["#d6336c", "Highly ambiguous", () => true],
];

export const mapView = (given) =>
  pending(
    async () => explorer(await get("atlas", { model: given.model }), given),
    "Laying out the map. The first time, this takes up to half a minute.",
  );

const number = (text, usual) => (Number.isFinite(parseFloat(text)) ? parseFloat(text) : usual);

function explorer(atlas, given) {
  const [legend, chosen] = [
    el("ul", { class: "legend" }),
    el("p", { class: "chosen", role: "status" }),
  ];
  const view = { x: number(given.x, 0.5), y: number(given.y, 0.5), zoom: number(given.zoom, 1) };
  const map = new Canvas(atlas, view, `A map of ${count(atlas.words.length)} words`);

  function colour(by) {
    const byAmbiguity = by === "ambiguity";
    const keys = byAmbiguity
      ? AMBIGUITY
      : atlas.cluster_names.map((name, i) => [CLUSTERS[i], spoken(name)]);
    const kinds = byAmbiguity
      ? atlas.ambiguity.map((value) => AMBIGUITY.findIndex(([, , holds]) => holds(value)))
      : atlas.clusters;
    map.colour(
      keys.map(([shade]) => shade),
      kinds,
      byAmbiguity,
    );
    fill(
      legend,
      keys.map(([shade, name]) => el("li", {}, swatch(shade), name)),
    );
  }

  function choose(place) {
    map.choose(place);
    if (place < 0)
      return fill(
        chosen,
        "Drag or use the arrow keys to move, and scroll, pinch or press + and − to zoom. Click a word, or press Enter, to choose it.",
      );
    const ambiguity =
      atlas.ambiguity[place] < 0 ? "not judged" : `ambiguity ${atlas.ambiguity[place].toFixed(2)}`;
    fill(
      chosen,
      wordLink(atlas.words[place]),
      `: ${ambiguity}, in the cluster of ${spoken(atlas.cluster_names[atlas.clusters[place]])}.`,
    );
  }

  function find(typed) {
    const spelt = typed.trim().replace(/\s+/g, "_");
    const exact = atlas.words.indexOf(spelt);
    const place =
      exact < 0
        ? atlas.words.findIndex((word) => word.toLowerCase() === spelt.toLowerCase())
        : exact;
    choose(place);
    if (place < 0)
      fill(chosen, `“${typed}” is not among the ${count(atlas.words.length)} most frequent words.`);
    return place;
  }

  let resting;
  function noteView() {
    clearTimeout(resting);
    const { x, y, zoom } = map.view;
    resting = setTimeout(
      () =>
        map.element.isConnected &&
        note({ x: x.toFixed(5), y: y.toFixed(5), zoom: zoom.toFixed(2) }),
      200,
    );
  }

  steer(map, noteView, (place) => (choose(place), note({ word: atlas.words[place] })));
  colour(given.colour);
  const first = given.word ? find(given.word) : (choose(-1), -1);
  if (first >= 0 && !given.zoom) map.visit(first);

  function onsubmit(event) {
    event.preventDefault();
    const word = new FormData(event.target).get("word");
    const place = find(word);
    if (place >= 0) (map.visit(place), note({ word }), noteView());
  }
  const onchange = (event) => (colour(event.target.value), note({ colour: event.target.value }));
  const options = ["cluster", "ambiguity"].map((name) =>
    el("option", { selected: name === given.colour }, name),
  );
  const zoom = (label, sign, factor) =>
    el(
      "button",
      { class: "plain", "aria-label": label, onclick: () => (map.zoomBy(factor), noteView()) },
      sign,
    );
  return [
    el(
      "form",
      { class: "question", onsubmit },
      wordField("Find a word", "word", given),
      el("button", {}, "Find"),
      field("Colour by", el("select", { id: "colour", onchange }, options), "narrow"),
    ),
    el(
      "div",
      { class: "atlas" },
      map.element,
      el("div", { class: "zoom" }, zoom("Zoom in", "+", 2), zoom("Zoom out", "−", 0.5)),
    ),
    chosen,
    legend,
  ];
}

function swatch(shade) {
  const dot = el("span", { class: "swatch" });
  dot.style.background = shade;
  return dot;
}
