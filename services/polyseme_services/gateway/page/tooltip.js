// A note that appears beside a link while it is pointed at or has the focus.

import { el, fill } from "./dom.js";

const GAP_PIXELS = 8;

/**
 * Return `content` in a frame that gives each of its links a tooltip, which Escape dismisses.
 * `describe(link)` returns what that says. One element serves all, as a text can have 50,000 links.
 */
export function withTooltips(content, describe) {
  const tip = el("div", { id: "tooltip", role: "tooltip", class: "card", hidden: true });
  let described = null;

  function hide() {
    described?.removeAttribute("aria-describedby");
    [described, tip.hidden] = [null, true];
  }

  function show({ target }) {
    if (!target.matches("a")) return;
    hide();
    (described = target).setAttribute("aria-describedby", tip.id);
    fill(tip, describe(target)).hidden = false;
    const [link, around] = [target, frame].map((one) => one.getBoundingClientRect());
    const left = Math.min(link.left - around.left, around.width - tip.offsetWidth);
    const above = link.top - tip.offsetHeight - GAP_PIXELS;
    tip.style.left = `${left}px`;
    tip.style.top = `${(above < 0 ? link.bottom + GAP_PIXELS : above) - around.top}px`;
  }

  const leave = ({ target }) => target === described && hide();
  const frame = el(
    "div",
    {
      class: "tipped",
      onmouseover: show,
      onfocusin: show,
      onmouseout: leave,
      onfocusout: leave,
      onkeydown: ({ key }) => key === "Escape" && hide(),
    },
    content,
    tip,
  );
  return frame;
}
