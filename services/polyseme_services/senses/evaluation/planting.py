"""Homonyms made to order: two words of a corpus become one, and the vectors are trained again."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from polyseme.errors import MissingDataError, quoted
from polyseme_services.catalogue.descriptions import CORPUS
from polyseme_services.corpus.merging import merge_words
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.static.candidates import Candidates, find_candidates
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.topology.measurements import measure_words
from polyseme_services.training.models import write_trained_model
from polyseme_services.vectors.model import Model

RATIOS = (1.0, 4.0)
"""The least and the most that the frequencies of a pair's words differ."""

_FREQUENT_WORDS = 20_000
_FEWEST_USES = 30
_FUNCTION_WORDS = 1e-3  # A word with a larger share of the text is taken for one.
_UNRELATED = 0.1
_FEWEST_PAIRS = 10
_PLACEMENT = ("device", "workers", "syncs", "threads", "batch_size")


@dataclass(frozen=True)
class Planting:
    original: Model
    pairs: Ints
    """Rows of the original, with the more frequent word first. Shape (pairs, 2)."""
    controls: Ints
    """For each pair, an untouched word about as frequent as the two together."""
    model: Model
    new_rows: Ints
    """For each token of the original's corpus, its row in `model`, or -1."""

    def candidates(self, progress: Progress) -> Candidates:
        """A real homonym's other forms share its senses. Here they would give the sources away."""
        words = self.original.words
        same = [(words[first], words[second]) for first, second in self.pairs.tolist()]
        found = find_candidates(self.model, partial(measure_words, self.model), progress, same)
        assert found
        return found


def plant(
    folder: Path,
    original: Model,
    count: int,
    seed: int,
    compute: Compute,
    progress: Progress,
    ratios: tuple[float, float] = RATIOS,
) -> Planting:
    """`original` must have its corpus. The new model has its settings, but for the seed."""
    pairs, controls = choose_pairs(original, count, seed, ratios)
    progress("planting", 0)
    corpus, new_ids = merge_words(folder / CORPUS, Corpus(original.folder / CORPUS), pairs)
    trained = original.manifest["training"]
    settings = {name: value for name, value in trained.items() if name not in _PLACEMENT}
    write_trained_model(folder, corpus, settings | {"seed": seed}, compute, progress)
    model = Model(folder, original.name)
    return Planting(original, pairs, controls, model, np.where(new_ids < len(model), new_ids, -1))


def choose_pairs(
    model: Model, count: int, seed: int, ratios: tuple[float, float] = RATIOS
) -> tuple[Ints, Ints]:
    """Up to `count` random pairs of unrelated words, and their controls. No word is used twice."""
    assert model.counts is not None
    pool, random = _plantable(model, model.counts), np.random.default_rng(seed)
    uses, free = np.log(model.counts[pool]), np.ones(len(pool), bool)
    points = reference_space(model)[0].directions(pool)
    chosen: list[list[int]] = []
    for first in random.permutation(len(pool)).tolist():
        if not free[first] or len(chosen) == count or free.sum() < 3:
            continue
        ratio = np.exp(np.abs(uses - uses[first]))
        fitting = (
            (points @ points[first] < _UNRELATED) & (ratios[0] <= ratio) & (ratio <= ratios[1])
        )
        if len(partners := np.flatnonzero(free & fitting)):
            pair = sorted([first, int(random.choice(partners))])
            free[pair] = False
            gaps = np.abs(uses - np.logaddexp(*uses[pair]))
            chosen.append([*pair, int(np.where(free, gaps, np.inf).argmin())])
            free[chosen[-1][2]] = False
    if len(chosen) < min(count, _FEWEST_PAIRS):
        raise MissingDataError(
            f"The text of model {quoted(model.name)} has only {len(chosen)} pairs of unrelated "
            f"words with {_FEWEST_USES} uses or more, and scores need {_FEWEST_PAIRS}. "
            "Train on more text."
        )
    return pool[chosen][:, :2], pool[chosen][:, 2]


def _plantable(model: Model, counts: Ints) -> Ints:
    """In English, nouns with one sense in WordNet. Elsewhere, nothing says which those are."""
    english, most = model.manifest["language"] == "en", _FUNCTION_WORDS * model.manifest["tokens"]
    return np.flatnonzero(
        [
            word.isalpha()
            and len(word) > 3
            and counts[row] >= _FEWEST_USES
            and (wordnet.entries(word) == [("noun", word, 1)] if english else counts[row] < most)
            for row, word in enumerate(model.words[:_FREQUENT_WORDS])
        ]
    )
