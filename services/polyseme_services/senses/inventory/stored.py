"""A model's stored senses. A look-up needs NumPy alone."""

import json
import lzma
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import MissingDataError, quoted
from polyseme_services.catalogue.descriptions import SENSES, why_no_senses
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.senses.inventory.vectors import SenseVectors
from polyseme_services.vectors.centred import CentredVectors
from polyseme_services.vectors.model import CORPUS, Model

FEWEST_USES = 20
"""A word needs this many occurrences in the text to be given senses."""
MOST_WORDS = 100_000
"""Only this many of the most frequent words are given senses."""
SENSE_NEIGHBOURS = 10
"""The number of nearest reference words that are stored for each sense."""
NAMES = 5
"""This many of a sense's nearest neighbours name it."""
TABLE = "senses.npz"
USAGE = "usage.json.xz"

Fields = dict[str, Any]

_DECIMALS = 3
_EXAMPLE_FIELDS = ("text", "file", "line", "page")
"""What is stored of an example, in order. The page may be missing."""


def use_counts(model: Model) -> Ints | None:
    """Return how often a model's text has each word, counting a repeated sentence only once.

    A model without its text gives its own counts, or None if it has none.
    """
    from polyseme_services.corpus.shards import Corpus

    if not (model.folder / CORPUS).exists():
        return model.counts
    return model.derived(Corpus, model.folder / CORPUS).counts_once[: len(model)]


def inventory_if_any(model: Model) -> "Inventory | None":
    """Open a model's senses, which stay cached with it, or return None if it has none."""
    folder = model.folder / SENSES
    return model.derived(Inventory, model, folder) if folder.exists() else None


def open_inventory(model: Model) -> "Inventory":
    """Open a model's senses, or raise `MissingDataError` if it has none."""
    if not (inventory := inventory_if_any(model)):
        raise MissingDataError(why_no_senses(model.name))
    return inventory


class Inventory:
    """The stored senses of a model's words.

    Senses are numbered through the vocabulary, and within a word from the heaviest.
    """

    def __init__(self, model: Model, folder: Path) -> None:
        """Read the senses of `model` from `folder`.

        For each word, `counts` has its number of senses, `firsts` the number of its first, and
        `log_odds` its ambiguity. For each sense, `weights` has its share of the word, and
        `neighbours` the rows of its nearest reference words, padded with −1.
        """
        self.model, self.folder, self.manifest = model, folder, read_manifest(folder)
        with np.load(folder / TABLE) as stored:
            self.counts: Ints = stored["counts"].astype(np.intp)
            """Each word's number of senses, which is zero if it is too rare to have any."""
            self.log_odds: Floats = stored["log_odds"].astype(float)
            self.weights: Floats = stored["weights"].astype(float)
            self.neighbours: Ints = stored["peers"].T.astype(np.int32) - 1
            self._centre = stored["centre"]
        self.firsts = np.cumsum(self.counts) - self.counts

    @cached_property
    def vectors(self) -> SenseVectors:
        """The senses' vectors, which are derived from their neighbours as they are needed."""
        space = CentredVectors(self.model.vectors, self._centre)
        return SenseVectors(space, self.counts, self.firsts, self.neighbours)

    def all_vectors(self) -> tuple[list[str], Floats]:
        """Return every sense's id, and their vectors in the model's space, shape (senses, d)."""
        rows, counts = np.flatnonzero(self.counts).tolist(), self.counts.tolist()
        ids = [self.sense(row, place)["id"] for row in rows for place in range(counts[row])]
        return ids, np.vstack([self.model.vectors.matrix[:0], *map(self.vectors.in_model, rows)])

    def numbers(self, row: int) -> range:
        """Return the numbers of the senses of the word in `row`, heaviest first."""
        first = int(self.firsts[row])
        return range(first, first + int(self.counts[row]))

    def of_word(self, row: int) -> Fields:
        """Describe the word in `row` by the fields that a `Prediction` and `WordSenses` share.

        Those are its senses and its ambiguity from 0 to 1, or else a note that says why it has no
        senses.
        """
        if not (count := len(self.numbers(row))):
            return {"note": self.why_none(row)}
        return {
            "senses": [self.sense(row, place) for place in range(count)],
            "ambiguous": count > 1,
            "ambiguity": round(1 / (1 + math.exp(-self.log_odds[row])), _DECIMALS + 1),
        }

    def sense(self, row: int, place: int) -> Fields:
        """Return the id, weight and naming words of one sense of the word in `row`.

        `place` counts the word's senses from 0, and the id, such as "bank#1", from 1.
        """
        number, words = self.firsts[row] + place, self.model.words
        return {
            "id": f"{words[row]}#{place + 1}",
            "weight": round(float(self.weights[number]), _DECIMALS),
            "words": [words[i] for i in self.neighbours[number, :NAMES].tolist() if i >= 0],
        }

    def in_full(self, row: int, with_vectors: bool) -> Fields:
        """Describe the word in `row` as `of_word` does, with each sense's share and examples.

        With `with_vectors`, each sense also gets its vector. A model without its text has no shares
        or examples.
        """
        fields = self.of_word(row)
        vectors = self.vectors.in_model(row).tolist() if with_vectors else []
        for place, number in enumerate(self.numbers(row)):
            sense = fields["senses"][place]
            sense["share"], examples = self._usage.get(str(number), (None, ()))
            sense["vector"] = vectors[place] if with_vectors else ()
            sense["examples"] = [dict(zip(_EXAMPLE_FIELDS, one, strict=False)) for one in examples]
        return fields

    def why_none(self, row: int) -> str:
        """Return a sentence that says why the word in `row` is too rare to have senses."""
        counts, fewest = use_counts(self.model), self.manifest["fewest_uses"]
        why = f"senses are found for the {self.manifest['most_words']:,} most frequent words"
        if counts is not None and self.model.counts is not None and counts[row] < fewest:
            apart = " apart from repeated sentences" if counts[row] < self.model.counts[row] else ""
            why = f"the text has it {counts[row]} times{apart}, and senses need {fewest}"
        return f"{quoted(self.model.words[row])} is too rare to judge: {why}."

    @cached_property
    def ranking(self) -> Ints:
        """The rows of the words that have senses, the most ambiguous first."""
        rows = np.flatnonzero(self.counts)
        return rows[np.argsort(-self.log_odds[rows], kind="stable")]

    @cached_property
    def _usage(self) -> dict[str, Any]:
        """Each sense's share and examples, by its number as a string, or nothing if not stored."""
        path = self.folder / USAGE
        return dict(json.loads(lzma.decompress(path.read_bytes()))) if path.exists() else {}
