// Draws an atlas. Dots are written as pixels, since 50,000 calls to draw would drop frames.

import { el, spoken } from "./dom.js";

const MOST_ZOOM = 600;
const MOST_LABELS = 160;
const FUNCTION_WORDS = 300;
const CELL = 10; // The size, in CSS pixels, of a cell of the grid that keeps labels apart.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Canvas {
  /** Create a map of the atlas. `view` has its centre in the unit square, and a zoom from 1. */
  constructor(atlas, view, label) {
    Object.assign(this, { atlas, view, chosen: -1, labels: [], waiting: false });
    this.extent = [atlas.x, atlas.y].map(
      (values) => 2 * values.reduce((most, value) => Math.max(most, value - 0.5), 0.05),
    );
    this.element = el("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.context = this.element.getContext("2d");
    new ResizeObserver(() => this.resize()).observe(this.element);
    this.moveBy(0, 0);
  }

  /** Colour word i with `shades[kinds[i]]`. With `firstBelow`, kind 0 lies under the others. */
  colour(shades, kinds, firstBelow) {
    const opaque = (shade) => [...shade.match(/\w\w/g).map((part) => parseInt(part, 16)), 255];
    const palette = new Uint32Array(new Uint8Array(shades.flatMap(opaque)).buffer);
    this.pixels = Uint32Array.from(kinds, (kind) => palette[kind]);
    this.order = Uint32Array.from(kinds.keys());
    if (firstBelow) this.order.sort((a, b) => Math.sign(kinds[b]) - Math.sign(kinds[a]) || a - b);
    this.redraw();
  }

  choose(place) {
    this.chosen = place;
    this.redraw();
  }

  /** Centre the map on the word with this index, and zoom in on it. */
  visit(place) {
    const zoom = clamp(Math.sqrt(this.atlas.words.length / 30), 1, MOST_ZOOM);
    this.view = { x: this.atlas.x[place], y: this.atlas.y[place], zoom };
    this.redraw();
  }

  get scale() {
    const [across, down] = this.extent;
    return 0.9 * Math.min((this.width || 1) / across, (this.height || 1) / down) * this.view.zoom;
  }

  moveBy(across, down) {
    const { x, y, zoom } = this.view;
    this.view = {
      x: clamp(x - across / this.scale, 0, 1),
      y: clamp(y - down / this.scale, 0, 1),
      zoom: clamp(zoom, 1, MOST_ZOOM),
    };
    this.redraw();
  }

  /** Zoom by `factor`, keeping the point at pixel (u, v) where it is. */
  zoomBy(factor, u = this.width / 2, v = this.height / 2) {
    const change = clamp(this.view.zoom * factor, 1, MOST_ZOOM) / this.view.zoom;
    this.view.zoom *= change;
    this.moveBy((this.width / 2 - u) * (change - 1), (this.height / 2 - v) * (change - 1));
  }

  /** Return the pixel at which the word with this index is drawn. */
  at(place) {
    const { atlas, view, scale } = this;
    return [
      this.width / 2 + (atlas.x[place] - view.x) * scale,
      this.height / 2 + (atlas.y[place] - view.y) * scale,
    ];
  }

  /** Return the index of the word whose label is at pixel (u, v), or whose dot is nearest. */
  wordAt(u = this.width / 2, v = this.height / 2) {
    const label = this.labels.find(
      (one) => Math.abs(one.u - u) < one.half && Math.abs(one.v - 5 - v) < 8,
    );
    const distances = this.atlas.words
      .map((_, place) => this.at(place))
      .map(([x, y]) => Math.hypot(x - u, y - v));
    const nearest = distances.reduce(
      (best, distance, place) => (distance < distances[best] ? place : best),
      0,
    );
    return label && distances[nearest] > 0.5 ? label.place : nearest;
  }

  resize() {
    if (!this.element.clientWidth) return;
    [this.width, this.height, this.ratio] = [
      this.element.clientWidth,
      this.element.clientHeight,
      Math.min(devicePixelRatio, 2),
    ];
    [this.element.width, this.element.height] = [this.width * this.ratio, this.height * this.ratio];
    this.image = this.context.createImageData(this.element.width, this.element.height);
    this.redraw();
  }

  redraw() {
    if (this.waiting || !this.image) return;
    this.waiting = true;
    requestAnimationFrame(() => {
      this.waiting = false;
      this.drawLabels(this.drawDots());
    });
  }

  /** Draw a dot for each word in view, and return their indices, those on top first. */
  drawDots() {
    const { atlas, view, image, order, pixels, ratio } = this;
    const [data, scale, inView] = [
      new Uint32Array(image.data.buffer).fill(0),
      this.scale * ratio,
      [],
    ];
    const radius = ratio * clamp((0.2 * this.scale) / Math.sqrt(order.length), 0.8, 3.5);
    const reach = Math.ceil(radius);
    const disc = [];
    for (let j = -reach; j <= reach; j++) {
      for (let i = -reach; i <= reach; i++)
        if (Math.hypot(i - 0.5, j - 0.5) <= radius) disc.push(j * image.width + i);
    }
    for (const place of order) {
      const u = Math.round(image.width / 2 + (atlas.x[place] - view.x) * scale);
      const v = Math.round(image.height / 2 + (atlas.y[place] - view.y) * scale);
      if (u < reach || v < reach || u >= image.width - reach || v >= image.height - reach) continue;
      inView.push(place);
      for (const offset of disc) data[v * image.width + u + offset] ||= pixels[place];
    }
    this.context.putImageData(image, 0, 0);
    return inView;
  }

  /** Label the chosen word, and as many of the words in view as fit without overlap. */
  drawLabels(inView) {
    const { context, chosen } = this;
    const style = getComputedStyle(this.element);
    const columns = Math.ceil(this.width / CELL) + 1;
    const taken = new Set();
    context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    Object.assign(context, {
      textAlign: "center",
      font: `500 12px ${style.fontFamily}`,
      fillStyle: style.color,
    });
    this.labels = [];
    // The most frequent words, such as "the", say least about a region.
    const first = inView
      .slice(0, 12 * MOST_LABELS)
      .sort((a, b) => (a < FUNCTION_WORDS) - (b < FUNCTION_WORDS));
    for (const place of [...(chosen < 0 ? [] : [chosen]), ...first]) {
      const [[u, y], word] = [this.at(place), this.atlas.words[place]];
      const [v, half, cells] = [y - 7, 3.4 * word.length + 3, []];
      for (let i = Math.floor((u - half) / CELL); i <= (u + half) / CELL; i++) {
        for (let j = Math.floor((v - 11) / CELL); j <= (v + 3) / CELL; j++)
          cells.push(j * columns + i);
      }
      if (cells.some((cell) => taken.has(cell))) continue;
      cells.forEach((cell) => taken.add(cell));
      Object.assign(context, { globalAlpha: 0.8, fillStyle: style.backgroundColor });
      context.fillRect(u - half, v - 11, 2 * half, 14);
      Object.assign(context, { globalAlpha: 1, fillStyle: style.color });
      context.fillText(spoken(word), u, v, 2 * half);
      if (this.labels.push({ place, u, v, half }) >= MOST_LABELS) break;
    }
    if (chosen < 0) return;
    const [{ u, v, half }] = this.labels;
    Object.assign(context, { strokeStyle: style.color, lineWidth: 2 });
    context.strokeRect(u - half - 2, v - 13, 2 * half + 4, 26);
  }
}
