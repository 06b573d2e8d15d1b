"""The starter's senses and their speed, planted homonyms, and SemEval-2010."""

import os
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measuring import median_seconds, report, timed
from polyseme import Client
from polyseme_services.runtime.work import silent
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.static.building import write_senses
from polyseme_services.topology.measurements import cached_measure
from polyseme_services.vectors.model import Model

_FREQUENT = 10_000
_SEEDS = 3


def measure_starter(starter: Model, scratch: Path) -> None:
    client = Client("")
    nouns = [w for w in starter.words[:_FREQUENT] if "_" not in w]
    nouns = [w for w in nouns if wordnet.entries(w) == [("noun", w, 1)]]
    single = [len(found.senses) == 1 for found in client.predict_polysemy_batch(nouns)]
    report("Frequent one-sense nouns with one sense", f"{np.mean(single):.1%} of {len(nouns)}")

    uses = [
        (found.word, example.text)
        for found in client.ambiguous(len(starter))
        for sense in found.senses
        for example in sense.examples
    ]
    sentences = [sentence for _, sentence in uses]
    with threadpool_limits(1):
        client.disambiguate("bank", "a bank")
        first, _ = timed(lambda: client.disambiguate_batch(uses))
        ours, embedding = median_seconds(
            5, lambda: client.disambiguate_batch(uses), lambda: client.embed_batch(sentences)
        )
    words = np.mean([len(sentence.split()) for sentence in sentences])
    report(
        f"Disambiguating {len(uses):,} sentences of {words:.0f} words",
        f"{len(uses) / ours:,.0f} a second, or {embedding / ours:.1f} times embed; "
        f"{len(uses) / first:,.0f} the first time",
    )
    seconds, _ = timed(
        lambda: write_senses(scratch / "s", starter, cached_measure(starter), silent)
    )
    report("Senses of the whole starter", f"{seconds:.0f} s")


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
    for row in [*rows[:2], *client.evaluate_semeval(folder)]:
        report("SemEval-2010", str(row))
