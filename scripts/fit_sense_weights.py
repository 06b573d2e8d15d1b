"""Fit the weights of senses/static/evidence.py on homonyms planted in two models of the store."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyseme.progress import ProgressBar
from polyseme_services.handlers.requests import open_model
from polyseme_services.handlers.shelves import model_shelf
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.store.shelves import default_home
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.evaluation.planting import Planting, plant
from polyseme_services.senses.inventory.entries import NAMING_WORDS
from polyseme_services.senses.static import evidence
from polyseme_services.senses.static.candidates import Candidates, find_candidates
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.topology.measurements import measure_words
from polyseme_services.vectors.centred import NO_WORD, top_indices

# Model, pairs, seed and ratios of frequency. A real homonym's second sense is often much the rarer.
PLANTINGS = [
    ("large", 300, 101, (1.0, 4.0)),
    ("large", 300, 102, (1.0, 6.0)),
    ("large", 200, 103, (5.0, 16.0)),
    ("small", 200, 104, (1.0, 6.0)),
]
_NEIGHBOURS = 100  # A sense is recovered if a name of it is this near to an original word.


class OriginalWords:
    """The words of each planted pair as they were before merging, to match senses against."""

    def __init__(self, planting: Planting) -> None:
        """Prepare the original model's reference words, and its row for each word of the new."""
        self._space, self._references = reference_space(planting.original)
        self._points, self._pairs = self._space.directions(self._references), planting.pairs
        old = planting.original.vocabulary.rows
        self._old_rows = np.array([*(old.get(w, NO_WORD) for w in planting.model.words), NO_WORD])

    def match(self, pair: int, neighbours: Ints) -> tuple[Ints, Mask]:
        """Match each sense found for a planted homonym to one of the two words merged into it.

        Args:
            pair: The homonym's place among the planted pairs.
            neighbours: Each sense's nearest words as rows of the new model, shape (senses, n).

        Returns:
            For each sense, which word of the pair (0 or 1) its neighbours are nearer to, and
            whether one of the words that name the sense was among that word's own neighbours.
        """
        originals, old = self._space.directions(self._pairs[pair]), self._old_rows[neighbours]
        nearer = (self._space.directions(old).sum(axis=1) @ originals.T).argmax(axis=1)
        near = self._references[top_indices(originals @ self._points.T, _NEIGHBOURS + 1)]
        return nearer, (old[:, :NAMING_WORDS, None] == near[nearer, None]).any(axis=(1, 2))


def candidates(planting: Planting, progress: Progress) -> Candidates:
    """Find the candidate senses of the new model's words.

    The forms of a pair's two words count as one family. A real homonym's other forms share its
    senses, whereas here they would give the original words away.
    """
    words, model = planting.original.words, planting.model
    same = [(words[first], words[second]) for first, second in planting.pairs.tolist()]
    found = find_candidates(model, partial(measure_words, model), progress, same)
    assert found
    return found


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
            samples.append(labelled_parts(planting, candidates(planting, bar.show), names))
    print(fit(samples, names))


if __name__ == "__main__":
    main()
