"""Plant homonyms: merge pairs of unrelated words in a corpus, and train the vectors again."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme.errors import MissingDataError, quoted
from polyseme_services.corpus.merging import merge_words
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.training.models import write_trained_model
from polyseme_services.vectors.model import CORPUS, Model

RATIOS = (1.0, 4.0)
"""The smallest and the largest ratio between the frequencies of a pair's words."""

_FREQUENT_WORDS = 20_000
_FEWEST_USES = 30
_LARGEST_SHARE = 1e-3  # A word with a larger share of the text is taken for a function word.
_UNRELATED = 0.1  # Words with a lower cosine similarity count as unrelated.
_FEWEST_PAIRS = 10
_HARDWARE_SETTINGS = ("device", "workers", "syncs", "threads", "batch_size")


@dataclass(frozen=True)
class Planting:
    """A model trained on a corpus with planted homonyms, and the original that it came from."""

    original: Model
    pairs: Ints
    """Rows of the original, with the more frequent word first. Shape (pairs, 2)."""
    controls: Ints
    """For each pair, an untouched word about as frequent as the two together."""
    model: Model
    new_rows: Ints
    """For each token of the original's corpus, its row in `model`, or -1."""


def plant(
    folder: Path,
    original: Model,
    count: int,
    seed: int,
    compute: Compute,
    progress: Progress,
    ratios: tuple[float, float] = RATIOS,
) -> Planting:
    """Merge up to `count` pairs of words in a model's corpus, and train a model in `folder`.

    `original` must have kept its corpus. The new model has its settings, except for the seed and
    those that depend on the hardware. `ratios` bounds the ratio of a pair's frequencies.
    """
    pairs, controls = choose_pairs(original, count, seed, ratios)
    progress("planting", 0)
    corpus, new_ids = merge_words(folder / CORPUS, Corpus(original.folder / CORPUS), pairs)
    trained = original.manifest["training"]
    settings = {name: trained[name] for name in trained if name not in _HARDWARE_SETTINGS}
    write_trained_model(folder, corpus, settings | {"seed": seed}, compute, progress)
    model = Model(folder, original.name)
    return Planting(original, pairs, controls, model, np.where(new_ids < len(model), new_ids, -1))


def choose_pairs(
    model: Model, count: int, seed: int, ratios: tuple[float, float] = RATIOS
) -> tuple[Ints, Ints]:
    """Draw up to `count` pairs of unrelated words whose frequencies differ within `ratios`.

    Returns:
        The pairs' rows, shape (pairs, 2), and for each the row of a control: a word about as
        frequent as the two together. No word is used twice.
    """
    assert model.counts is not None
    pool, random = _plantable(model, model.counts), np.random.default_rng(seed)
    log_counts, free = np.log(model.counts[pool]), np.ones(len(pool), bool)
    points = reference_space(model)[0].directions(pool)
    chosen: list[list[int]] = []
    for first in random.permutation(len(pool)).tolist():
        if not free[first] or len(chosen) == count or free.sum() < 3:
            continue
        ratio = np.exp(np.abs(log_counts - log_counts[first]))
        fitting = (
            (points @ points[first] < _UNRELATED) & (ratios[0] <= ratio) & (ratio <= ratios[1])
        )
        if len(partners := np.flatnonzero(free & fitting)):
            pair = sorted([first, int(random.choice(partners))])
            free[pair] = False
            gaps = np.abs(log_counts - np.logaddexp(*log_counts[pair]))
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
    """Return the rows of the frequent words that may be merged, given all the words' `counts`.

    In English they are the nouns with one sense in WordNet. Nothing says which those are in other
    languages, where only function words are left out.
    """
    english, most = model.manifest["language"] == "en", _LARGEST_SHARE * model.manifest["tokens"]
    return np.flatnonzero(
        [
            word.isalpha()
            and len(word) > 3
            and counts[row] >= _FEWEST_USES
            and (wordnet.entries(word) == [("noun", word, 1)] if english else counts[row] < most)
            for row, word in enumerate(model.words[:_FREQUENT_WORDS])
        ]
    )
