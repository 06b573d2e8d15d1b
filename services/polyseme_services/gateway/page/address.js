// The address after "#" holds what a view shows, so that it can be linked to. A pasted text is the
// exception, since addresses stay in the browser's history: see views/text.js.

/** Return the view that the address names, and its parameters as `given`. */
export function here() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return {
    view: view || "word",
    given: { model: "starter", ...Object.fromEntries(new URLSearchParams(query)) },
  };
}

/** Return the address of a view with these parameters, for the present model by default. */
export function address(view, given = {}) {
  const pairs = Object.entries({ model: here().given.model, ...given }).filter(
    ([, value]) => value,
  );
  return `#/${view}?${new URLSearchParams(pairs)}`;
}

/** Go to a view with these parameters, and show it even if the address stays the same. */
export function go(view, given) {
  history[location.hash === address(view, given) ? "replaceState" : "pushState"](
    null,
    "",
    address(view, given),
  );
  dispatchEvent(new Event("hashchange"));
}

/** Put changed parameters into the address, without drawing the view again. */
export function note(changes) {
  const { view, given } = here();
  history.replaceState(null, "", address(view, { ...given, ...changes }));
}
