"""The senses' scores on the public sets, planted homonyms, and SemEval-2010."""

import os
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import report, timed
from polyseme import Client
from polyseme_services.runtime.work import silent
from polyseme_services.senses.static.building import senses_in_vectors
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.vectors.model import Model

_SEEDS = 3


def score_public_sets(data: Path) -> None:
    for encoder in ("default", "static"):
        for row in Client("", progress=False).evaluate_senses(data, encoder=encoder):
            figure = f"{row.score:.3f}; {row.baseline_name} {row.baseline:.3f}"
            report(f"{row.dataset}, {row.measure}, {row.encoder}", figure)


def time_senses_from_vectors(starter: Model, scratch: Path) -> None:
    seconds, _ = timed(lambda: senses_in_vectors(starter, cached_measure(starter), silent))
    report("Senses from the starter's vectors alone", f"{seconds:.0f} s")


def score_planted(title: str, texts: list[Path], scratch: Path) -> None:
    with patch.dict(os.environ, POLYSEME_HOME=str(scratch)):
        client = Client("", progress=False)
    client.train(texts, "text", vectors_only=True, replace=True)
    for seed in range(_SEEDS):
        report(f"{title}, seed {seed}", str(client.evaluate_planted(model="text", seed=seed)))


def score_semeval(folder: Path) -> None:
    client = Client("", progress=False)
    bert = partial(client.evaluate_semeval, folder, encoder="google-bert/bert-base-uncased")
    seconds, rows = timed(bert)
    report("Grouping with BERT", f"{rows[0].instances / seconds:.0f} sentences a second")
    static = client.evaluate_semeval(folder, encoder="static")
    for row in [*rows[:2], *client.evaluate_semeval(folder)[:2], *static]:
        report("SemEval-2010", str(row))
