"""What the store holds."""

from dataclasses import dataclass

from polyseme.errors import PolysemeError
from polyseme.results.clusters import Clustering, Picture, Projection
from polyseme.results.geometry import Geometry
from polyseme.results.scores import Evaluation


@dataclass(frozen=True)
class Model:
    name: str
    words: int
    dimensions: int
    language: str
    labels: str
    """What its predictor was fitted on; empty if it has none."""
    notes: tuple[str, ...]
    """What was dropped or renamed on the way in, and what the model lacks."""


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    sentences: int
    tokens: int
    words: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class File:
    id: str
    size: int


@dataclass(frozen=True)
class Study:
    report: File
    numbers: File


@dataclass(frozen=True)
class Job:
    """Long work. Once it is done, one of the fields from `error` on is set."""

    id: str
    done: bool
    stage: str
    progress: float
    loss: float | None
    words_per_second: float | None
    """Like `loss`, only while the job trains."""
    error: PolysemeError | None
    model: Model | None
    corpus: Corpus | None
    file: File | None
    evaluation: Evaluation | None
    geometry: Geometry | None
    study: Study | None
    clustering: Clustering | None
    projection: Projection | None
    picture: Picture | None
