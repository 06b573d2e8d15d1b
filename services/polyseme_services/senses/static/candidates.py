"""The parts of each word's vector that may be senses, with the words that bear them out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme_services.runtime.arrays import Floats, Ints, Mask, even_blocks
from polyseme_services.runtime.work import Progress, in_threads, returning_memory, tracked
from polyseme_services.senses.forms import family_numbers
from polyseme_services.senses.inventory.table import SENSE_NEIGHBOURS
from polyseme_services.senses.limits import FEWEST_USES, MOST_WORDS
from polyseme_services.senses.static.features import part_features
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
_WORDS_OF_A_RUNNER_UP = 15
"""The number of reference words that a topic adds to the pool if it was nearly chosen."""
_CIRCLE = 30
"""The length of the longer list of the heaviest part's neighbours, which features compare with."""


class Parts(NamedTuple):
    """The parts into which some words' vectors split, each of which is a candidate sense.

    Each word has `STEPS` parts, heaviest first, and the last ones may weigh zero.
    """

    weights: Floats
    """The length of each part, shape (words, parts)."""
    links: Floats
    """The cosines between a word's parts, shape (words, parts, parts)."""
    neighbours: Ints
    """The rows of each part's nearest reference words, shape (words, parts, n).

    They are nearer to this part than to the others, and best fit what those leave of the word.
    """
    word_neighbours: Ints
    """The rows of the reference words nearest to the whole word, shape (words, n)."""
    features: Columns
    """The evidence that a part is a sense, by name, each of shape (words, parts)."""


@dataclass(frozen=True)
class Candidates:
    """The candidate senses of all of a model's frequent words, and the space they lie in."""

    space: CentredVectors
    rows: Ints
    """The rows of the words that are frequent enough to have senses, most frequent first."""
    is_reference: Mask
    """Whether each of those is a reference word."""
    parts: Parts
    topics: int
    """The number of topics from which the parts were made."""


def find_candidates(
    model: Model, measure: Measure, progress: Progress, same: Iterable[tuple[str, str]] = ()
) -> Candidates | None:
    """Split each frequent word's vector into parts that may be senses (Arora et al. 2018).

    Args:
        model: The words and their vectors.
        measure: Gives the geometric features and the neighbours of the words in some rows.
        progress: Receives the stage and the share of it that is done.
        same: Further pairs of words to treat as one family.

    Returns:
        The parts of every such word, or None if no word is frequent enough.
    """
    rows = frequent_rows(model, FEWEST_USES)[:MOST_WORDS]
    if not len(rows):
        return None
    progress("finding topics", 0)
    with threadpool_limits(1, "blas"):
        finder = _PartFinder(model, rows, measure, progress, same)
        blocks = even_blocks(rows, _WORDS_AT_ONCE)
        found = returning_memory(in_threads(finder.parts, blocks))
        done = tracked(found, len(blocks), "finding senses", progress)
        *arrays, features = zip(*done, strict=True)
    weights, links, neighbours, word_neighbours = map(np.concatenate, arrays)
    joined = {name: np.concatenate([block[name] for block in features]) for name in features[0]}
    parts = Parts(weights, links, neighbours, word_neighbours, joined)
    is_reference = np.isin(rows, finder.reference_rows)
    return Candidates(finder.space, rows, is_reference, parts, len(finder.topics.centres))


class _PartFinder:
    """Splits words' vectors into parts, using one model's topics and word families."""

    def __init__(
        self,
        model: Model,
        rows: Ints,
        measure: Measure,
        progress: Progress,
        same: Iterable[tuple[str, str]],
    ) -> None:
        """Cluster the model's reference words into topics, and group the words into families.

        `rows` are the words that will be split, and the other arguments are those of
        `find_candidates`. `_places` maps a model's row to its index among the reference words.
        """
        self._measure = measure
        self.space, self.reference_rows = reference_space(model)
        self.topics = Topics(self.space.directions(self.reference_rows), progress)
        self._to_fields = field_map(self.topics.points)
        self._places = np.full(len(model) + 1, NO_WORD)  # The last is that of `NO_WORD` itself.
        self._places[self.reference_rows] = np.arange(len(self.reference_rows))
        known = np.union1d(rows, self.reference_rows)
        self._families = np.zeros(len(model), np.intp)
        self._families[known] = family_numbers(
            model.spellings_at(known), model.manifest["language"], same
        )
        self._family_members = marks(self._families[self.reference_rows], self._families.max() + 1)

    def parts(self, rows: Ints) -> Parts:
        """Split the words in `rows` into parts, and find each part's neighbours and features.

        Matching pursuit writes each word as a sum of topics, from which its own family is left out,
        and related topics are added up into parts. Each nearby reference word then goes to the part
        that it is nearest to.
        """
        words = self.space.directions(rows)
        corrections = self.topics.without(self._family_members[self._families[rows]])
        topics, terms = matching_pursuit(words, self.topics.centres, corrections)
        parts = gather(terms, self._to_fields)
        weights, directions = np.linalg.norm(parts, axis=2), unit(parts)
        measured, near = self._measure(rows)

        pool, usable = self._neighbour_pool(rows, topics, near)
        cosines = inner_products(np.hstack([words[:, None], directions]), self.topics.points[pool])
        to_word, to_parts = cosines[:, 0], cosines[:, 1:]
        sides = np.where(weights[..., None] > 0, to_parts, -1).argmax(axis=1)
        on_side = usable[:, None] & (sides[:, None] == np.arange(STEPS)[:, None])
        explained = weights[..., None] * to_parts
        to_rest = to_word[:, None] - explained.sum(axis=1, keepdims=True) + explained
        neighbours = _nearest(pool[:, None], to_rest, on_side, SENSE_NEIGHBOURS)
        circle = _nearest(pool, to_rest[:, 0], on_side[:, 0], _CIRCLE)

        points, links = self.topics.points, inner_products(directions, directions)
        features = part_features(words, directions, neighbours, circle, points, measured)
        word_neighbours = self._model_rows(_nearest(pool, to_word, usable, SENSE_NEIGHBOURS))
        return Parts(weights, links, self._model_rows(neighbours), word_neighbours, features)

    def _neighbour_pool(self, rows: Ints, topics: Ints, near: Ints) -> tuple[Ints, Mask]:
        """Collect, for each word in `rows`, the reference words that may be its parts' neighbours.

        Args:
            rows: The model's rows of the words, shape (words,).
            topics: Each step's topic and runners-up from `matching_pursuit`, whose nearest words
                are taken.
            near: The model's rows of each word's own neighbours, which are taken too.

        Returns:
            Indices among the reference words, shape (words, m), and a mask of those that are
            usable: neither padding, nor repeats, nor of the word's family.
        """
        nearby = self.topics.nearby
        lists = (
            nearby[topics[..., 0]],
            nearby[topics[..., 1:], :_WORDS_OF_A_RUNNER_UP],
            self._places[near],
        )
        pool = np.sort(np.hstack([places.reshape(len(rows), -1) for places in lists]))
        usable = np.diff(pool, prepend=NO_WORD) > 0
        usable &= self._families[self.reference_rows[pool]] != self._families[rows, None]
        first = np.argsort(~usable, kind="stable")[:, : max(usable.sum(axis=1).max(), _CIRCLE)]
        return np.take_along_axis(pool, first, 1), np.take_along_axis(usable, first, 1)

    def _model_rows(self, places: Ints) -> Ints:
        """Convert indices among the reference words to the model's rows, keeping `NO_WORD`."""
        return np.where(places == NO_WORD, NO_WORD, self.reference_rows[places]).astype(np.int32)


def _nearest(pool: Ints, nearness: Floats, allowed: Mask, count: int) -> Ints:
    """Pick, along the last axis, the `count` allowed entries of `pool` of highest `nearness`.

    The nearest comes first, and `NO_WORD` fills the rest where too few are allowed.
    """
    first = top_indices(np.where(allowed, nearness, -np.inf), count)
    return np.take_along_axis(np.where(allowed, pool, NO_WORD), first, axis=-1)
