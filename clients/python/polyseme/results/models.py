"""Models, corpora and files."""

from dataclasses import dataclass

from polyseme.results.base import Result


@dataclass(frozen=True)
class Model(Result):
    name: str
    words: int
    dimensions: int
    language: str
    labels: str
    """What its predictor was fitted on; empty if it has none."""
    notes: tuple[str, ...]
    """What was dropped or renamed on the way in, and what the model lacks."""


@dataclass(frozen=True)
class Corpus(Result):
    name: str
    language: str
    sentences: int
    tokens: int
    words: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class File(Result):
    id: str
    size: int
