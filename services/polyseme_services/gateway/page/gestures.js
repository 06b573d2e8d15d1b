// Moves a map by mouse, touch and keyboard.

const STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
const LONGEST_CLICK = 5; // In pixels.

/** Let the user pan and zoom a map. It calls `moved` after each, and `picked` with a word. */
export function steer(map, moved, picked) {
  const pointers = new Map();
  const on = (type, listener) => map.element.addEventListener(type, listener, { passive: false });
  let travelled = 0;

  on("pointerdown", (event) => {
    if (event.button) return;
    map.element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  on("pointermove", ({ pointerId, offsetX: u, offsetY: v }) => {
    if (!pointers.has(pointerId)) return;
    const [lastU, lastV] = pointers.get(pointerId);
    const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
    const gap = (x, y) => Math.hypot(x - other[0], y - other[1]) || 1;
    if (other) map.zoomBy(gap(u, v) / gap(lastU, lastV), ...other);
    else map.moveBy(u - lastU, v - lastV);
    travelled += Math.hypot(u - lastU, v - lastV);
    pointers.set(pointerId, [u, v]);
    moved();
  });
  on("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < LONGEST_CLICK)
      picked(map.wordAt(event.offsetX, event.offsetY));
  });
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("wheel", (event) => {
    event.preventDefault();
    map.zoomBy(
      Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)),
      event.offsetX,
      event.offsetY,
    );
    moved();
  });
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in STEPS) map.moveBy(...STEPS[event.key]);
    else if (event.key in ZOOMS) map.zoomBy(ZOOMS[event.key]);
    else if (event.key === "Enter") picked(map.wordAt());
    else return;
    event.preventDefault();
    moved();
  });
}
