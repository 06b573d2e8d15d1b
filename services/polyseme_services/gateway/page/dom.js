// Creating elements. A string always becomes text, and never markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened, and false and null are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child !== false && child != null) element.append(child);
  return element;
}

export const el = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const percent = (share) => `${Math.round(100 * share)}%`;

export const count = (number) => Number(number).toLocaleString("en");

/** Return a word as it is shown: a phrase is stored with underscores for its spaces. */
export const spoken = (word) => word.replace(/(?<=.)_(?=.)/g, " ");

const COLOURS = 8;

/** Return the CSS class of the colour with this number, counted from 1. Colour 0 is the text's. */
export const tint = (number) => `sense-${number && 1 + ((number - 1) % COLOURS)}`;

/** Have the browser download `text` as a CSV file of that name. */
export function save(text, name) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
