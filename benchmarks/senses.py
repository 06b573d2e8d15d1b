"""The senses' scores on the public sets, planted homonyms, and SemEval-2010."""

from functools import partial
from pathlib import Path

from benchmarks.measuring import client_in, report, timed
from polyseme import Client
from polyseme_services.runtime.work import silent
from polyseme_services.senses.static.building import senses_in_vectors
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.vectors.model import Model


def score_public_sets(data: Path) -> None:
    for encoder in ("default", "static"):
        for row in Client("", progress=False).evaluate_senses(data, encoder=encoder):
            figure = f"{row.score:.3f}; {row.baseline_name} {row.baseline:.3f}"
            report(f"{row.dataset}, {row.measure}, {row.encoder}", figure)


def time_senses_from_vectors(starter: Model, scratch: Path) -> None:
    seconds, _ = timed(lambda: senses_in_vectors(starter, cached_measure(starter), silent))
    report("Senses from the starter's vectors alone", f"{seconds:.0f} s")


def score_planted(text: Path, scratch: Path) -> None:
    (client := client_in(scratch)).train(text, "text", vectors_only=True, replace=True)
    report(text.name, str(client.evaluate_planted(model="text")))


def score_semeval(folder: Path) -> None:
    client = Client("", progress=False)
    bert = partial(client.evaluate_semeval, folder, encoder="google-bert/bert-base-uncased")
    seconds, rows = timed(bert)
    report("Grouping with BERT", f"{rows[0].instances / seconds:.0f} sentences a second")
    static = client.evaluate_semeval(folder, encoder="static")
    for row in [*rows[:2], *client.evaluate_semeval(folder)[:2], *static]:
        report("SemEval-2010", str(row))
