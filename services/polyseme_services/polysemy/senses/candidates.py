"""The parts of each word's vector that may be senses, with the words that bear them out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.index.model import Model
from polyseme_services.polysemy.measurements import DIMENSION, TPS, Columns, Measure
from polyseme_services.polysemy.senses.anchors import anchored_space, frequent_rows
from polyseme_services.polysemy.senses.forms import family_numbers
from polyseme_services.polysemy.senses.inventory import FEWEST_USES, MOST_WORDS, PEERS
from polyseme_services.polysemy.senses.pursuit import STEPS, field_map, gather, matching_pursuit
from polyseme_services.polysemy.senses.space import NO_WORD, Space, products, unit
from polyseme_services.polysemy.senses.topics import Topics, marks
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.work import Progress, in_threads, tracked

_WORDS_AT_ONCE = 128
_HEAVIER = np.tri(STEPS, k=-1, dtype=bool)


class Parts(NamedTuple):
    """Of some words. Each word has `STEPS` parts, heaviest first; the last ones may weigh zero."""

    weights: Floats
    links: Floats
    """The cosines between a word's parts."""
    peers: Ints
    """For each part, the rows of the anchors on its side that are nearest to the word."""
    neighbours: Ints
    """The rows of the anchors that are nearest to the word, on any side."""
    figures: Columns
    """One for each part."""


@dataclass(frozen=True)
class Candidates:
    space: Space
    rows: Ints
    """The words that are frequent enough to judge, most frequent first."""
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
        found = in_threads(finder.parts, blocks)
        *arrays, figures = zip(
            *tracked(found, len(blocks), "finding senses", progress), strict=True
        )
    weights, links, peers, neighbours = map(np.concatenate, arrays)
    joined = {name: np.concatenate([block[name] for block in figures]) for name in figures[0]}
    parts = Parts(weights, links, peers, neighbours, joined)
    return Candidates(finder.space, rows, parts, len(finder.topics.centres))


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
        self.space, anchors = anchored_space(model)
        self._anchors = anchors
        self.topics = Topics(self.space.directions(anchors), progress)
        self._to_fields = field_map(self.topics.points)
        self._places = np.full(len(model) + 1, NO_WORD)  # The last is that of `NO_WORD` itself.
        self._places[anchors] = np.arange(len(anchors))
        known = np.union1d(rows, anchors)
        self._families = np.zeros(len(model), np.intp)
        self._families[known] = family_numbers(
            [model.words[row] for row in known.tolist()], model.manifest["language"], same
        )
        self._kin = marks(self._families[anchors], self._families.max() + 1)

    def parts(self, rows: Ints) -> Parts:
        words, families = self.space.directions(rows), self._families[rows]
        corrections = self.topics.without(self._kin[families])
        topics, terms = matching_pursuit(words, self.topics.centres, corrections)
        parts = gather(terms, self._to_fields)
        weights, directions = np.linalg.norm(parts, axis=2), unit(parts)

        measured, near = self._measure(rows)
        nearby = self.topics.nearby[topics].reshape(len(rows), -1)
        pool = np.sort(np.hstack([nearby, self._places[near]]))
        usable = np.diff(pool, prepend=NO_WORD) > 0
        usable &= self._families[self._anchors[pool]] != families[:, None]
        points = self.topics.points[pool]
        nearness = np.vecdot(points, words[:, None])
        sides = np.where(weights[..., None] > 0, products(directions, points), -1).argmax(axis=1)
        on_side = usable[:, None] & (sides[:, None] == np.arange(STEPS)[:, None])
        peers = _nearest(pool[:, None], nearness[:, None], on_side)

        present = peers != NO_WORD
        shares = (present / np.maximum(present.sum(axis=2, keepdims=True), 1)).astype(np.float32)
        means = (shares[:, :, None] @ self.topics.points[peers])[:, :, 0]
        links = products(directions, directions)
        of_words = {
            "unexplained": np.linalg.norm(words - parts.sum(axis=1), axis=1),
            "nearest": measured["similarity/neighbour 1"],
            "tps": measured[TPS],
            "dimension": np.log(measured[DIMENSION]),
        }
        figures = {
            # How much nearer the word is to these peers than a heavier part's peers are.
            "excess": np.vecdot(means, words[:, None]) - _most_of_heavier(products(means, means)),
            "balance": weights / np.maximum(weights[:, :1], 1e-9),
            "link": _most_of_heavier(links),
            "rarity": np.vecdot(shares, np.log(peers + 10)),
            **{name: values[:, None].repeat(STEPS, axis=1) for name, values in of_words.items()},
        }
        neighbours = _nearest(pool, nearness, usable)
        return Parts(weights, links, self._rows(peers), self._rows(neighbours), figures)

    def _rows(self, places: Ints) -> Ints:
        return np.where(places == NO_WORD, NO_WORD, self._anchors[places]).astype(np.int32)


def _nearest(pool: Ints, nearness: Floats, allowed: Mask) -> Ints:
    first = np.argsort(np.where(allowed, -nearness, np.inf))[..., :PEERS]
    return np.take_along_axis(np.where(allowed, pool, NO_WORD), first, axis=-1)


def _most_of_heavier(between_parts: Floats) -> Floats:
    return np.where(_HEAVIER, between_parts, -1).max(axis=2)
