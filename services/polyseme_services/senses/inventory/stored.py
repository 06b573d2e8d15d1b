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
from polyseme_services.vectors.model import Model

FEWEST_USES = 20
MOST_WORDS = 100_000
SENSE_NEIGHBOURS = 10
NAMES = 5
"""The first of a sense's peers name it."""
TABLE, USAGE = "senses.npz", "usage.json.xz"

Fields = dict[str, Any]

_DECIMALS = 3


def inventory_if_any(model: Model) -> "Inventory | None":
    folder = model.folder / SENSES
    return model.derived(Inventory, model, folder) if folder.exists() else None


def open_inventory(model: Model) -> "Inventory":
    """Raises if the model has no senses."""
    if not (inventory := inventory_if_any(model)):
        raise MissingDataError(why_no_senses(model.name))
    return inventory


class Inventory:
    """Senses are numbered through the vocabulary, and within a word from the heaviest."""

    def __init__(self, model: Model, folder: Path) -> None:
        self.model, self.folder, self.manifest = model, folder, read_manifest(folder)
        with np.load(folder / TABLE) as stored:
            self.counts: Ints = stored["counts"].astype(np.intp)
            """Each word's number of senses, which is zero if it is too rare to judge."""
            self.log_odds: Floats = stored["log_odds"].astype(float)
            self.weights: Floats = stored["weights"].astype(float)
            self.neighbours: Ints = stored["peers"].T.astype(np.int32) - 1
            self._centre = stored["centre"]
        self.firsts = np.cumsum(self.counts) - self.counts

    @cached_property
    def vectors(self) -> SenseVectors:
        space = CentredVectors(self.model.vectors, self._centre)
        return SenseVectors(space, self.counts, self.firsts, self.neighbours)

    def all_vectors(self) -> tuple[list[str], Floats]:
        """The id and the vector of every sense."""
        rows, counts = np.flatnonzero(self.counts).tolist(), self.counts.tolist()
        ids = [self.sense(row, place)["id"] for row in rows for place in range(counts[row])]
        return ids, np.vstack([self.model.vectors.matrix[:0], *map(self.vectors.in_model, rows)])

    def numbers(self, row: int) -> range:
        first = int(self.firsts[row])
        return range(first, first + int(self.counts[row]))

    def of_word(self, row: int) -> Fields:
        """The fields that a `Prediction` and `WordSenses` share."""
        if not (count := len(self.numbers(row))):
            return {"note": self.why_none(row)}
        return {
            "senses": [self.sense(row, place) for place in range(count)],
            "ambiguous": count > 1,
            "ambiguity": round(1 / (1 + math.exp(-self.log_odds[row])), _DECIMALS + 1),
        }

    def sense(self, row: int, place: int) -> Fields:
        number, words = self.firsts[row] + place, self.model.words
        return {
            "id": f"{words[row]}#{place + 1}",
            "weight": round(float(self.weights[number]), _DECIMALS),
            "words": [
                words[neighbour]
                for neighbour in self.neighbours[number, :NAMES].tolist()
                if neighbour >= 0
            ],
        }

    def in_full(self, row: int, with_vectors: bool) -> Fields:
        """`of_word`, with each sense's share and examples."""
        fields = self.of_word(row)
        vectors = self.vectors.in_model(row).tolist() if with_vectors else []
        for place, number in enumerate(self.numbers(row)):
            sense = fields["senses"][place]
            sense["share"], examples = self._usage.get(str(number), (None, ()))
            sense["vector"] = vectors[place] if with_vectors else ()
            sense["examples"] = [
                {"text": text, "file": file, "line": line} for text, file, line in examples
            ]
        return fields

    def why_none(self, row: int) -> str:
        counts, fewest = self.model.counts, self.manifest["fewest_uses"]
        why = (
            f"the text has it {counts[row]} times, and senses need {fewest}"
            if counts is not None and counts[row] < fewest
            else f"senses are found for the {self.manifest['most_words']:,} most frequent words"
        )
        return f"{quoted(self.model.words[row])} is too rare to judge: {why}."

    @cached_property
    def ranking(self) -> Ints:
        """The rows of the judged words, most ambiguous first."""
        rows = np.flatnonzero(self.counts)
        return rows[np.argsort(-self.log_odds[rows], kind="stable")]

    @cached_property
    def _usage(self) -> dict[str, Any]:
        path = self.folder / USAGE
        return dict(json.loads(lzma.decompress(path.read_bytes()))) if path.exists() else {}
