// The charts in the view of one word.

import { address } from "./address.js";
import { el, spoken, svg, tint } from "./dom.js";

/** Return a frame that calls `draw(width)` whenever its width changes, so text keeps its size. */
function fitted(draw) {
  const frame = el("div", { class: "chart" });
  let drawn = 0;
  new ResizeObserver(
    ([
      {
        contentRect: { width },
      },
    ]) => {
      if (width && width !== drawn)
        requestAnimationFrame(() => frame.replaceChildren(draw((drawn = width))));
    },
  ).observe(frame);
  return frame;
}

/** Return the linear function that maps the range of `values` onto `from` to `to`. */
function scale(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5);
}

const LINE = 17;

/** Draw the neighbours on a map, each moved to overlap no other. `labels` are the senses'. */
export const neighbourhoodMap = (neighbours, labels) =>
  fitted((width) => {
    const height = width < 500 ? 520 : 440;
    const across = scale(
      neighbours.map((near) => near.x),
      50,
      width - 50,
    );
    const down = scale(
      neighbours.map((near) => near.y),
      30,
      height - 30,
    );
    const taken = [];
    const marks = neighbours.map(({ word, x, y, sense, similarity }) => {
      const half = 3.7 * word.length + 4;
      const isFree = ([u, v]) =>
        u > half &&
        u < width - half &&
        v > LINE &&
        v < height - 4 &&
        taken.every((box) => Math.abs(box.u - u) > box.half + half || Math.abs(box.v - v) >= LINE);
      const [u, v] = spiral(across(x), down(y)).find(isFree) ?? [];
      if (u === undefined) return null;
      taken.push({ u, v, half });
      const nearest = labels.length > 1 ? `, nearest to “${labels[sense - 1]}”` : "";
      return svg(
        "a",
        { href: address("word", { word }), class: tint(sense) },
        svg("title", {}, `Similarity ${similarity.toFixed(2)}${nearest}`),
        svg("text", { x: u, y: v, "text-anchor": "middle" }, spoken(word)),
      );
    });
    return svg(
      "svg",
      { width, height, class: "neighbourhood", role: "group", "aria-label": "Neighbours" },
      marks,
    );
  });

/** List points on a spiral around (x, y), nearest first. */
const spiral = (x, y) =>
  Array.from({ length: 600 }, (_, i) => [
    x + 7 * Math.sqrt(i) * Math.cos(2.4 * i),
    y + 7 * Math.sqrt(i) * Math.sin(2.4 * i),
  ]);

const HEIGHT = 120;

/** Draw `marks` above a horizontal axis that runs from `low` to `high`. */
function plot(width, label, low, high, marks) {
  const tick = (x, anchor, value) =>
    svg("text", { x, y: HEIGHT + 16, "text-anchor": anchor }, value.toFixed(1));
  return svg(
    "svg",
    { width, height: HEIGHT + 20, role: "img", "aria-label": label },
    marks,
    svg("line", { x1: 0, x2: width, y1: HEIGHT + 0.5, y2: HEIGHT + 0.5, class: "axis" }),
    tick(0, "start", low),
    tick(width, "end", high),
  );
}

/** Draw a persistence barcode from its deaths, which come longest first. */
export const barcode = (deaths) =>
  fitted((width) => {
    const [end, step] = [Math.max(Math.ceil(10 * deaths[0]) / 10, 0.1), HEIGHT / deaths.length];
    const bar = (death, i) =>
      svg("rect", {
        x: 0,
        y: i * step,
        width: (width * death) / end,
        height: 0.65 * step,
        class: "own",
      });
    return plot(
      width,
      `${deaths.length} bars, up to ${deaths[0].toFixed(2)} long`,
      0,
      end,
      deaths.map(bar),
    );
  });

/** Draw a histogram of the vocabulary, with a line at this word's `value`. */
export const histogram = ({ value, low, high, counts }) =>
  fitted((width) => {
    const [most, step] = [Math.max(...counts), width / counts.length];
    const bar = (words, i) => {
      const height = (0.9 * HEIGHT * words) / most;
      return svg("rect", {
        x: i * step,
        y: HEIGHT - height,
        width: step - 1,
        height,
        class: "others",
      });
    };
    const at = Math.min(Math.max((width * (value - low)) / (high - low), 1.5), width - 1.5);
    const own = svg("rect", { x: at - 1.5, y: 0, width: 3, height: HEIGHT, class: "own" });
    return plot(width, "A histogram of the vocabulary, with this word marked", low, high, [
      counts.map(bar),
      own,
    ]);
  });
