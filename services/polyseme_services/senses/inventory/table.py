"""Senses of the origin `vectors`, as arrays.

They are found in this shape, and formats 1 and 2 of the store keep them so.
"""

import json
import lzma
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme_services.encoders.interface import Gloss
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.inventory.entries import (
    VECTORS,
    Entry,
    Example,
    FineSense,
    Form,
    Sense,
)
from polyseme_services.vectors.model import Model

SENSE_NEIGHBOURS = 10
"""The number of nearest reference words that are kept for each sense."""

Usage = Mapping[int, tuple[float, Sequence[Any]]]
"""Each sense's share of its word's occurrences and its examples, by the sense's number."""

_OLD_TABLE = "senses.npz"
_OLD_USAGE = "usage.json.xz"


@dataclass
class SenseTable:
    """The senses of a model's words, numbered through the vocabulary, heaviest first in a word.

    Attributes:
        model: The model, whose rows the arrays follow.
        counts: Each word's number of senses, which is zero if it is too rare to have any.
        log_odds: Each word's ambiguity.
        weights: Each sense's part of its word's vector.
        neighbours: The rows of each sense's nearest reference words, padded with −1.
        centre: The point on which the model's unit vectors are centred, shape (d,).
        usage: The senses' shares and examples, if the model has its text.
    """

    model: Model
    counts: Ints
    log_odds: Floats
    weights: Floats
    neighbours: Ints
    centre: Floats
    usage: Usage = field(default_factory=dict)

    @classmethod
    def load(cls, model: Model, folder: Path) -> "SenseTable":
        """Read the senses that format 1 or 2 stored in `folder`."""
        path = folder / _OLD_USAGE
        usage = json.loads(lzma.decompress(path.read_bytes())) if path.exists() else {}
        with np.load(folder / _OLD_TABLE) as stored:
            return cls(
                model,
                stored["counts"].astype(np.intp),
                stored["log_odds"].astype(float),
                stored["weights"].astype(float),
                stored["peers"].T.astype(np.int32) - 1,
                stored["centre"],
                {int(number): used for number, used in usage.items()},
            )

    @cached_property
    def firsts(self) -> Ints:
        """The number of each word's first sense."""
        return np.cumsum(self.counts) - self.counts

    def numbers(self, row: int) -> range:
        """Return the numbers of the senses of the word in `row`, heaviest first."""
        first = int(self.firsts[row])
        return range(first, first + int(self.counts[row]))

    def entry(self, lemma: str) -> Entry | None:
        """Return the entry of one of the model's words, or None if it has no senses."""
        if (row := self.model.vocabulary.rows.get(lemma)) is None or not self.counts[row]:
            return None
        senses, words = [], self.model.words
        for place, number in enumerate(self.numbers(row), 1):
            names = [words[near] for near in self.neighbours[number].tolist() if near >= 0]
            weight, (share, found) = float(self.weights[number]), self.usage.get(number, (None, ()))
            fine, examples = [FineSense(Gloss([lemma], ""), weight)], [Example(*e) for e in found]
            label = ", ".join(names[:2])
            senses.append(Sense(place, VECTORS, label, True, weight, share, names, fine, examples))
        return Entry(lemma, self._ambiguity(row), senses)

    def form(self, spelling: str) -> Form:
        """Return an empty `Form`, since each of the model's words is a lemma of its own here."""
        return Form()

    def ambiguities(self) -> dict[str, float]:
        """Return each word's ambiguity, from the highest to the lowest."""
        rows = np.flatnonzero(self.counts)
        ranking = rows[np.argsort(-self.log_odds[rows], kind="stable")].tolist()
        return {self.model.words[row]: self._ambiguity(row) for row in ranking}

    def redirects(self) -> Mapping[str, str]:
        """Return no redirects, since a table has no earlier revision."""
        return {}

    def _ambiguity(self, row: int) -> float:
        """Turn the log odds of the word in `row` into a score from 0 to 1."""
        return 1 / (1 + math.exp(-self.log_odds[row]))
