"""What the store holds."""

from dataclasses import dataclass

from polyseme.errors import PolysemeError
from polyseme.results.base import Result
from polyseme.results.clusters import Clustering, Picture, Projection
from polyseme.results.scores import Evaluation
from polyseme.results.topology import Geometry

WAITING = "waiting"
"""The stage of a job that has no worker yet, and so cannot see that it is cancelled."""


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


@dataclass(frozen=True)
class Study(Result):
    report: File
    numbers: File


@dataclass(frozen=True)
class Job(Result):
    """Long work. Once it is done, one of the fields from `error` to `picture` is set."""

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
    kind: str = ""
    """The call that started it, such as TrainModel."""
    subject: str = ""
    """The name that it publishes under, or else the model that its request named."""
    started: str = ""
    """In UTC, such as 2027-01-31T09:30:00Z."""

    @property
    def state(self) -> str:
        """One of waiting, running, succeeded, cancelled and failed."""
        return job_state(self.done, self.stage, self.error.codes.reason if self.error else "")


def job_state(done: bool, stage: str, reason: str) -> str:
    if not done:
        return WAITING if stage == WAITING else "running"
    return {"": "succeeded", "CANCELLED": "cancelled"}.get(reason, "failed")
