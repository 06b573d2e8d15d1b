"""The parts of each word's vector that may be senses, with the words that bear them out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.work import Progress, in_threads, returning_memory, tracked
from polyseme_services.senses.inventory.stored import FEWEST_USES, MOST_WORDS, SENSE_NEIGHBOURS
from polyseme_services.senses.static.features import part_features
from polyseme_services.senses.static.forms import family_numbers
from polyseme_services.senses.static.pursuit import STEPS, field_map, gather, matching_pursuit
from polyseme_services.senses.static.reference_words import frequent_rows, reference_space
from polyseme_services.senses.static.topics import Topics, marks
from polyseme_services.topology.measurements import Columns, Measure
from polyseme_services.vectors.centred import (
    NO_WORD,
    CentredVectors,
    inner_products,
    top_indices,
    unit,
)
from polyseme_services.vectors.model import Model

_WORDS_AT_ONCE = 64
_OF_A_RUNNER_UP = 15
_CIRCLE = 30


class Parts(NamedTuple):
    """Of some words. Each word has `STEPS` parts, heaviest first; the last ones may weigh zero."""

    weights: Floats
    links: Floats
    """The cosines between a word's parts."""
    neighbours: Ints
    """For each part, the rows of the anchors on its side that best fit what the others leave."""
    word_neighbours: Ints
    """The rows of the anchors that are nearest to the word, on any side."""
    features: Columns
    """One for each part."""


@dataclass(frozen=True)
class Candidates:
    space: CentredVectors
    rows: Ints
    """The words that are frequent enough to judge, most frequent first."""
    is_reference: Mask
    """Of each of those."""
    parts: Parts
    topics: int


def find_candidates(
    model: Model, measure: Measure, progress: Progress, same: Iterable[tuple[str, str]] = ()
) -> Candidates | None:
    """None if no word is frequent enough. `same` is as in `family_numbers`."""
    rows = frequent_rows(model, FEWEST_USES)[:MOST_WORDS]
    if not len(rows):
        return None
    progress("finding topics", 0)
    with threadpool_limits(1, "blas"):
        finder = _Finder(model, rows, measure, progress, same)
        blocks = np.array_split(rows, len(rows) // _WORDS_AT_ONCE + 1)
        found = returning_memory(in_threads(finder.parts, blocks))
        *arrays, features = zip(
            *tracked(found, len(blocks), "finding senses", progress), strict=True
        )
    weights, links, neighbours, word_neighbours = map(np.concatenate, arrays)
    joined = {name: np.concatenate([block[name] for block in features]) for name in features[0]}
    parts = Parts(weights, links, neighbours, word_neighbours, joined)
    return Candidates(
        finder.space, rows, np.isin(rows, finder.reference_rows), parts, len(finder.topics.centres)
    )


class _Finder:
    def __init__(
        self,
        model: Model,
        rows: Ints,
        measure: Measure,
        progress: Progress,
        same: Iterable[tuple[str, str]],
    ) -> None:
        self._measure = measure
        self.space, reference_rows = reference_space(model)
        self.reference_rows = reference_rows
        self.topics = Topics(self.space.directions(reference_rows), progress)
        self._to_fields = field_map(self.topics.points)
        self._places = np.full(len(model) + 1, NO_WORD)  # The last is that of `NO_WORD` itself.
        self._places[reference_rows] = np.arange(len(reference_rows))
        known = np.union1d(rows, reference_rows)
        self._families = np.zeros(len(model), np.intp)
        self._families[known] = family_numbers(
            [model.words[row] for row in known.tolist()], model.manifest["language"], same
        )
        self._kin = marks(self._families[reference_rows], self._families.max() + 1)

    def parts(self, rows: Ints) -> Parts:
        words = self.space.directions(rows)
        corrections = self.topics.without(self._kin[self._families[rows]])
        topics, terms = matching_pursuit(words, self.topics.centres, corrections)
        parts = gather(terms, self._to_fields)
        weights, directions = np.linalg.norm(parts, axis=2), unit(parts)
        measured, near = self._measure(rows)

        pool, usable = self._pool(rows, topics, near)
        cosines = inner_products(np.hstack([words[:, None], directions]), self.topics.points[pool])
        to_word, to_parts = cosines[:, 0], cosines[:, 1:]
        sides = np.where(weights[..., None] > 0, to_parts, -1).argmax(axis=1)
        on_side = usable[:, None] & (sides[:, None] == np.arange(STEPS)[:, None])
        explained = weights[..., None] * to_parts
        to_rest = to_word[:, None] - explained.sum(axis=1, keepdims=True) + explained
        neighbours = _nearest(pool[:, None], to_rest, on_side, SENSE_NEIGHBOURS)
        circle = _nearest(pool, to_rest[:, 0], on_side[:, 0], _CIRCLE)

        features = part_features(
            words, directions, neighbours, circle, self.topics.points, measured
        )
        word_neighbours = self._rows(_nearest(pool, to_word, usable, SENSE_NEIGHBOURS))
        return Parts(
            weights,
            inner_products(directions, directions),
            self._rows(neighbours),
            word_neighbours,
            features,
        )

    def _pool(self, rows: Ints, topics: Ints, near: Ints) -> tuple[Ints, Mask]:
        """The anchors near each word or its topics, and which are neither repeats nor its kin."""
        nearby = self.topics.nearby
        lists = (
            nearby[topics[..., 0]],
            nearby[topics[..., 1:], :_OF_A_RUNNER_UP],
            self._places[near],
        )
        pool = np.sort(np.hstack([places.reshape(len(rows), -1) for places in lists]))
        usable = np.diff(pool, prepend=NO_WORD) > 0
        usable &= self._families[self.reference_rows[pool]] != self._families[rows, None]
        first = np.argsort(~usable, kind="stable")[:, : max(usable.sum(axis=1).max(), _CIRCLE)]
        return np.take_along_axis(pool, first, 1), np.take_along_axis(usable, first, 1)

    def _rows(self, places: Ints) -> Ints:
        return np.where(places == NO_WORD, NO_WORD, self.reference_rows[places]).astype(np.int32)


def _nearest(pool: Ints, nearness: Floats, allowed: Mask, count: int) -> Ints:
    first = top_indices(np.where(allowed, nearness, -np.inf), count)
    return np.take_along_axis(np.where(allowed, pool, NO_WORD), first, axis=-1)
