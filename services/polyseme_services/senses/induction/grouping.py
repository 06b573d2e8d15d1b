"""Sentences grouped by what a word means in them, with no list of senses to choose from."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from polyseme.errors import MissingDataError, PolysemeError, quoted
from polyseme_services.encoders.transformer import load_encoder
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.mentions import Mention, Reader, windows_of
from polyseme_services.senses.static.anchors import anchored_space
from polyseme_services.senses.static.contexts import OFFSETS, weighted_sums
from polyseme_services.vectors.centred import unit
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model

# Every number in this file and in encoder.py was chosen on SemCor.
_CUT = 1.04
_DOUBT, _FEW = 0.35, 8
_SMOOTHING = 1e-4
_SIDES, _SIDE_DECAY, _SIDE_WORDS = 0.4, 0.4, 4


class Encoder(Protocol):
    closest_cut: float
    """Groups that are nearer than this cosine distance are one."""

    def encode(self, mentions: Sequence[Mention]) -> Floats:
        """A vector for each, which is zero where there is nothing to go on."""


class StaticEncoder:
    """The topic of the context, and the words just before and after, from a model's vectors."""

    closest_cut = 0.72

    def __init__(self, model: Model) -> None:
        self._space, _ = anchored_space(model)
        self._weights = Frequencies(model).rarities(_SMOOTHING)

    def encode(self, mentions: Sequence[Mention]) -> Floats:
        around, distances = windows_of(mentions), np.abs(OFFSETS)
        close = np.broadcast_to(_SIDE_DECAY**distances * (distances <= _SIDE_WORDS), around.shape)
        topic, before, after = (
            unit(weighted_sums(self._space, around, weights))
            for weights in (
                self._weights[around] / np.sqrt(distances),
                close * (OFFSETS < 0),
                close * (OFFSETS > 0),
            )
        )
        return np.hstack([topic, _SIDES * before, _SIDES * after])


def reader_and_encoder(model: Model, encoder: str) -> tuple[Reader, Encoder]:
    """`encoder` names a transformer. If it is empty, the model's own vectors serve."""
    reader = model.derived(Reader, model)
    return reader, load_encoder(encoder) if encoder else model.derived(StaticEncoder, model)


def induce(
    word: str, sentences: Sequence[str], reader: Reader, encoder: Encoder
) -> list[int | PolysemeError]:
    """Each sentence's group, or why it has none."""
    reader.spellings(word)
    results: dict[int, int | PolysemeError] = {}
    mentions: dict[int, Mention] = {}
    for number, sentence in enumerate(sentences):
        try:
            mentions[number] = reader.find(word, sentence)
        except PolysemeError as error:
            results[number] = error
    if mentions:
        vectors = encoder.encode(list(mentions.values()))
        usable = np.count_nonzero(vectors, axis=1) > 0
        groups = iter(group(unit(vectors[usable]), encoder.closest_cut).tolist())
        for number, is_usable in zip(mentions, usable, strict=True):
            results[number] = next(groups) if is_usable else _no_context(sentences[number])
    return [results[number] for number in range(len(sentences))]


def group(points: Floats, closest_cut: float) -> Ints:
    """Average linkage, until groups are farther apart than most points. 1 is the largest group."""
    if len(points) < 2:
        return np.ones(len(points), np.intp)
    distances = np.maximum(1 - points @ points.T, 0)
    tree = linkage(squareform(distances, checks=False), "average")
    # Among few sentences, it takes a wider gap to show a second meaning.
    closest_cut += _DOUBT / np.sqrt(max(len(points), _FEW))
    labels = fcluster(tree, max(_CUT * distances.mean(), closest_cut), "distance")
    _, firsts, labels, sizes = np.unique(labels, True, True, True)
    return 1 + np.argsort(np.lexsort([firsts, -sizes]))[labels]


def _no_context(sentence: str) -> PolysemeError:
    return MissingDataError(f"{quoted(sentence)} has no context that the model knows.")
