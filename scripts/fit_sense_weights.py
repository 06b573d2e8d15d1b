"""Fit the weights of senses/static/evidence.py on homonyms planted in two models of the store."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyseme.progress import ProgressBar
from polyseme_services.handlers.requests import open_model
from polyseme_services.handlers.shelves import model_shelf
from polyseme_services.runtime.arrays import Floats, Mask
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.senses.evaluation.planted import OriginalWords
from polyseme_services.senses.evaluation.planting import Planting, plant
from polyseme_services.senses.static import evidence
from polyseme_services.senses.static.candidates import Candidates

# Model, pairs, seed and ratios of frequency. A real homonym's second sense is often much the rarer.
PLANTINGS = [
    ("large", 300, 101, (1.0, 4.0)),
    ("large", 300, 102, (1.0, 6.0)),
    ("large", 200, 103, (5.0, 16.0)),
    ("small", 200, 104, (1.0, 6.0)),
]


def labelled_parts(planting: Planting, found: Candidates, names: list[str]) -> tuple[Floats, Mask]:
    """A part is a further sense if it is the first to show one of a homonym's two sources."""
    places = np.zeros(len(planting.model), np.intp)
    places[found.rows] = np.arange(len(found.rows))
    words = places[planting.new_rows[np.append(planting.pairs[:, 0], planting.controls)]]
    real, sources = np.zeros(found.parts.weights[words].shape, bool), OriginalWords(planting)
    for pair in range(len(planting.pairs)):
        nearer, named = sources.match(pair, found.parts.neighbours[words[pair]])
        for source in (0, 1):
            real[pair, np.flatnonzero(named & (nearer == source))[:1]] = True
    columns, plausible = evidence.evidence(found), evidence.plausible(found)[words]
    table = np.stack([columns[name][words] for name in names], axis=2)
    return table[plausible], real[plausible]


def fit(samples: list[tuple[Floats, Mask]], names: list[str]) -> dict[str, float]:
    table, real = map(np.concatenate, zip(*samples, strict=True))
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(table, real)
    return dict(zip(names, fitted.coef_[0].round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("large", help="a model of some 70 million words of English")
    parser.add_argument("small", help="one of some 4 million")
    given, names, samples = vars(parser.parse_args()), list(evidence.WEIGHTS), []
    for size, pairs, seed, ratios in PLANTINGS:
        original = open_model(model_shelf(default_home()), given[size])
        with tempfile.TemporaryDirectory() as scratch, ProgressBar(visible=True) as bar:
            planting = plant(Path(scratch), original, pairs, seed, ThisMachine(), bar.show, ratios)
            samples.append(labelled_parts(planting, planting.candidates(bar.show), names))
    print(fit(samples, names))


if __name__ == "__main__":
    main()
