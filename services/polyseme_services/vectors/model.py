"""A model on disk: its words, their vectors and counts, and an index if it is large."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.settings import DIMENSION_SIZE
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.cache import Cache, process_cache
from polyseme_services.runtime.store.manifest import read_manifest, write_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.mapped_words import TABLE, WORDS, MappedWords, write_words
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.scann_index import (
    MOST_WORDS_WITHOUT_INDEX,
    ScannSearch,
    build_scann_index,
    scann_available,
)
from polyseme_services.vectors.search import ExactSearch, Search
from polyseme_services.vectors.vocabulary import Vocabulary

_MODELS = process_cache("models", capacity=8)
_MOST_DERIVED = 24
_ROWS_THAT_SHOW_VARIETY = 2_000


@dataclass(frozen=True)
class Embedding:
    """What training or a file gives, before it is stored."""

    words: list[str]
    matrix: Floats
    counts: Ints | None = None
    tokens: int | None = None
    """The length of the text in which `counts` were taken."""
    notes: list[str] = field(default_factory=list)


def write_model(
    folder: Path,
    embedding: Embedding,
    progress: Progress,
    *,
    quantise: bool = False,
    **manifest: Any,
) -> None:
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
    """Say so if the model in `folder` has too few distinct vectors to measure any word."""
    vectors = Vectors.load(folder)
    first_rows = vectors.unit(np.arange(min(len(vectors), _ROWS_THAT_SHOW_VARIETY)))
    if (distinct := len({row.tobytes() for row in first_rows})) > DIMENSION_SIZE:
        return ""
    return (
        f"It has {distinct} words with distinct vectors, and measuring a word's neighbourhood "
        f"needs more than {DIMENSION_SIZE}. Check the files, choose another name, or delete the "
        "old model first."
    )


class Model:
    """Reads what `write_model` wrote, each part when it is first used."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder = folder
        self.name = name
        self.manifest = read_manifest(folder)
        self.derived = Cache(_MOST_DERIVED)
        """What other packages load for this model, and is let go with it."""

    def __len__(self) -> int:
        return int(self.manifest["words"])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        is_mapped = (self.folder / TABLE).exists()
        words = (
            MappedWords(self.folder)
            if is_mapped
            else json.loads((self.folder / WORDS).read_bytes())
        )
        return Vocabulary(
            words, self.name, self.normalise if "normalisation" in self.manifest else None
        )

    def normalise(self, text: str) -> list[str]:
        """The words that training would have made of a text."""
        from polyseme_services.text.normalisation import Normaliser

        rules = self.manifest.get("normalisation", "default")
        return Normaliser(rules, self.manifest["language"]).words(text)

    @property
    def words(self) -> Sequence[str]:
        return self.vocabulary.words

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors.load(self.folder)

    @cached_property
    def counts(self) -> Ints | None:
        path = self.folder / "counts.npy"
        return np.load(path) if path.exists() else None

    def unload_vectors(self) -> None:
        """With their index, until they are next used."""
        for part in ("vectors", "_fastest_search"):
            vars(self).pop(part, None)

    def search(self, exact: bool = False) -> Search:
        return ExactSearch(self.vectors) if exact else self._fastest_search

    @cached_property
    def _fastest_search(self) -> Search:
        if (self.folder / "index").exists() and scann_available():
            return ScannSearch(self.folder / "index", self.vectors)
        return self.search(exact=True)


def loaded_model(folder: Path, name: str) -> Model:
    return _MODELS(Model, folder, name)
