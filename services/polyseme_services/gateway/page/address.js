// The address after "#" holds what a view shows, so that it can be linked to. A pasted text is the
// exception, since addresses stay in the browser's history: see views/text.js.

export function here() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return {
    view: view || "word",
    given: { model: "starter", ...Object.fromEntries(new URLSearchParams(query)) },
  };
}

/** Of a view of the present model, unless `given` names another. */
export function address(view, given = {}) {
  const pairs = Object.entries({ model: here().given.model, ...given }).filter(
    ([, value]) => value,
  );
  return `#/${view}?${new URLSearchParams(pairs)}`;
}

export function go(view, given) {
  history[location.hash === address(view, given) ? "replaceState" : "pushState"](
    null,
    "",
    address(view, given),
  );
  dispatchEvent(new Event("hashchange"));
}

/** Note a change that the view has already made. */
export function note(changes) {
  const { view, given } = here();
  history.replaceState(null, "", address(view, { ...given, ...changes }));
}
