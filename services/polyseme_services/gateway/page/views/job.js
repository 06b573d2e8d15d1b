import { address, go } from "../address.js";
import { get, post } from "../api.js";
import { count, el, fill, percent } from "../dom.js";
import { pending, problem, reworded } from "../parts.js";

const POLL_MILLISECONDS = 500;
const KINDS = { TrainModel: "Training", ImportModel: "Import of" };

export const jobTitle = ({ kind, subject }) => `${KINDS[kind] ?? (kind || "Job")} ${subject}`;

export function jobState({ done, stage, error }) {
  if (!done) return stage;
  return error ? (error.reason === "CANCELLED" ? "cancelled" : "failed") : "done";
}

export const jobView = ({ id }) =>
  pending(async () => {
    const job = await get("job", { id });
    return [el("h1", {}, jobTitle(job)), job.done ? outcome(job) : following(job)];
  });

function following(job) {
  const [stage, figures, bar] = [
    el("p", { class: "figure", role: "status" }),
    el("p"),
    el("progress", { "aria-label": "Progress" }),
  ];
  const onclick = (event) =>
    post("job:cancel", { id: job.id }).then(
      () => (event.target.textContent = "Cancelling…"),
      (error) => card.append(problem(error)),
    );
  const card = el(
    "div",
    { class: "card" },
    stage,
    bar,
    figures,
    el("button", { class: "plain", onclick }, "Cancel the job"),
  );
  function show(now) {
    if (now.done) return go("job", { id: job.id, ...(now.model && { model: now.model.name }) });
    if (stage.textContent !== now.stage) fill(stage, now.stage);
    bar.value = now.progress;
    const rate = now.words_per_second
      ? `, at ${count(Math.round(now.words_per_second))} words a second`
      : "";
    fill(
      figures,
      `${percent(now.progress)} of this stage${rate}. The job goes on if you leave this page.`,
    );
  }
  const timer = setInterval(async () => {
    if (!card.isConnected) return clearInterval(timer);
    try {
      const now = await get("job", { id: job.id });
      if (card.isConnected) show(now);
    } catch (error) {
      fill(figures, error.message);
      if (error.reason === "UNAUTHENTICATED") clearInterval(timer);
    }
  }, POLL_MILLISECONDS);
  show(job);
  return card;
}

function outcome({ error, model }) {
  if (error) return [problem(error), el("a", { href: address("models") }, "Back to the models")];
  if (!model) return el("p", { class: "card" }, "The job is done.");
  const link = (view, label, kind) =>
    el("a", { href: address(view, { model: model.name }), class: `button ${kind}` }, label);
  return el(
    "div",
    { class: "card" },
    el(
      "p",
      { class: "figure", role: "status" },
      `${model.name} is ready, with ${count(model.words)} words`,
    ),
    model.notes.map((note) => el("p", { class: "quiet" }, reworded(note))),
    el(
      "div",
      { class: "row" },
      link("terms", "See its ambiguous terms", ""),
      link("map", "Open its map", "plain"),
    ),
  );
}
