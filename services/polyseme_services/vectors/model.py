"""A model's folder: its words, their vectors and counts, and a search index if it is large."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.settings import DIMENSION_SIZE
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.cache import Cache, process_cache
from polyseme_services.runtime.store.manifest import read_manifest, write_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.mapped_words import read_words, write_words
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.scann_index import (
    MOST_WORDS_WITHOUT_INDEX,
    ScannSearch,
    build_scann_index,
    scann_available,
)
from polyseme_services.vectors.search import ExactSearch, Search
from polyseme_services.vectors.vocabulary import Vocabulary

if TYPE_CHECKING:
    from polyseme_services.text.normalisation import Normaliser

CORPUS = "corpus"
"""The folder, within a trained model's, that holds its text. Rows are that corpus's token ids."""

_MODELS = process_cache("models", capacity=8)
_MOST_CACHED_OBJECTS = 24
_ROWS_CHECKED_FOR_DUPLICATES = 2_000


@dataclass(frozen=True)
class Embedding:
    """Words and their vectors in memory, as training or a file gives them.

    Attributes:
        words: The words, one for each row.
        matrix: Their vectors, shape (words, d).
        counts: How often the training text had each word, if that is known.
        tokens: The number of words in that text.
        notes: Remarks for the user, such as what was dropped.
    """

    words: list[str]
    matrix: Floats
    counts: Ints | None = None
    tokens: int | None = None
    notes: list[str] = field(default_factory=list)


def write_model(
    folder: Path,
    embedding: Embedding,
    progress: Progress,
    *,
    quantise: bool = False,
    **manifest: Any,
) -> None:
    """Write an embedding into `folder` as a model, with a ScaNN index if it is large.

    With `quantise`, each number of the vectors is stored in one byte, and no index is built.
    Further keyword arguments, such as `language`, go into the manifest.
    """
    vectors = Vectors(embedding.matrix)
    vectors.save(folder, quantise)
    write_words(folder, embedding.words)
    if embedding.counts is not None:
        np.save(folder / "counts.npy", embedding.counts)
    # Quantised vectors are meant to be small, and an index would add half.
    if len(vectors) > MOST_WORDS_WITHOUT_INDEX and not quantise and scann_available():
        build_scann_index(folder / "index", vectors, progress)
    write_manifest(
        folder,
        words=len(vectors),
        dimensions=embedding.matrix.shape[1],
        tokens=embedding.tokens,
        notes=embedding.notes,
        **manifest,
    )


def why_model_is_unusable(folder: Path) -> str:
    """Explain that the model in `folder` has too few distinct vectors, or return "" if not.

    Measuring a word's neighbourhood needs more than `DIMENSION_SIZE` of them. Only the first rows
    are checked.
    """
    vectors = Vectors.load(folder)
    first_rows = vectors.unit(np.arange(min(len(vectors), _ROWS_CHECKED_FOR_DUPLICATES)))
    if (distinct := len({row.tobytes() for row in first_rows})) > DIMENSION_SIZE:
        return ""
    return (
        f"It has {distinct} words with distinct vectors, and measuring a word's neighbourhood "
        f"needs more than {DIMENSION_SIZE}. Check the files, choose another name, or delete the "
        "old model first."
    )


class Model:
    """A stored model, opened for reading. Each part is loaded when it is first used."""

    def __init__(self, folder: Path, name: str) -> None:
        """Read the manifest of the model in `folder`. Messages call the model by `name`."""
        self.folder = folder
        self.name = name
        self.manifest = read_manifest(folder)
        self.derived = Cache(_MOST_CACHED_OBJECTS)
        """A cache of what other packages load for this model, which is freed along with it."""

    def __len__(self) -> int:
        return int(self.manifest["words"])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The model's words, with the look-up from what a user typed to a row."""
        normalise = self.normalise if "normalisation" in self.manifest else None
        words, language = read_words(self.folder), self.manifest["language"]
        return Vocabulary(words, self.name, language, normalise, self._is_identifier)

    @cached_property
    def normaliser(self) -> "Normaliser":
        """The normaliser of the model's training text, or the default one for an import.

        It reads a compound that the model lacks, such as "river-bank", as its parts.
        """
        from polyseme_services.text.normalisation import Normaliser

        rules, row_of = self.manifest.get("normalisation", "default"), self.vocabulary.word_row
        return Normaliser(rules, self.manifest["language"], lambda word: row_of(word) is not None)

    def normalise(self, text: str) -> list[str]:
        """Split a text into words with the model's `normaliser`."""
        return self.normaliser.words(text)

    def _is_identifier(self, row: int) -> bool:
        """Tell whether the word in a row has underscores that stood in the training text."""
        return "_" in self.words[row] and self._halves is not None and self._halves[row, 0] < 0

    @cached_property
    def _halves(self) -> Ints | None:
        """The two tokens of each phrase in the model's corpus, which are negative for a word."""
        path = self.folder / CORPUS / "halves.npy"
        return np.load(path, mmap_mode="r") if path.exists() else None

    @property
    def words(self) -> Sequence[str]:
        """The model's words, in the order of their rows."""
        return self.vocabulary.words

    def words_at(self, rows: Ints) -> list[str]:
        """Return the word in each of the model's `rows`, in their order."""
        return [self.words[row] for row in rows.tolist()]

    def spellings_at(self, rows: Ints) -> list[str]:
        """Return the word in each of the `rows` without any marks, as "bank" for "/c/en/bank"."""
        words = self.vocabulary.unmarked.words
        return [words[row] for row in rows.tolist()]

    @cached_property
    def vectors(self) -> Vectors:
        """The model's word vectors, one row for each word."""
        return Vectors.load(self.folder)

    @cached_property
    def counts(self) -> Ints | None:
        """How often the training text had each word, or None if the model has no counts."""
        path = self.folder / "counts.npy"
        return np.load(path) if path.exists() else None

    def unload_vectors(self) -> None:
        """Drop the loaded vectors and their search index. They are loaded again on next use."""
        for part in ("vectors", "_fastest_search"):
            vars(self).pop(part, None)

    def search(self, exact: bool = False) -> Search:
        """Return a nearest-neighbour search: exact if asked, or else the fastest available."""
        return ExactSearch(self.vectors) if exact else self._fastest_search

    @cached_property
    def _fastest_search(self) -> Search:
        """ScaNN's search if the model has an index and ScaNN is installed, or else exact search."""
        if (self.folder / "index").exists() and scann_available():
            return ScannSearch(self.folder / "index", self.vectors)
        return self.search(exact=True)


def loaded_model(folder: Path, name: str) -> Model:
    """Return the model in `folder` from this process's cache, opening it if it is not there."""
    return _MODELS(Model, folder, name)
