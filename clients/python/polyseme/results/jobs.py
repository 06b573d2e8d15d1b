"""What the store holds."""

from dataclasses import dataclass

from polyseme.errors import PolysemeError
from polyseme.results.base import Failure, Result
from polyseme.results.clusters import Clustering, Picture, Projection
from polyseme.results.dimension import Dimension, GlobalDimension
from polyseme.results.models import Corpus, File, Model
from polyseme.results.research import Study
from polyseme.results.senses import PlantedScores, SemevalScore
from polyseme.results.topology import Diagram, DiagramDistance, Gad, PersistenceImage, Tps
from polyseme.results.words import VectorScore

WAITING = "waiting"
"""The stage of a job that has no worker yet, and so cannot see that it is cancelled."""


@dataclass(frozen=True)
class Geometry(Result):
    tps: tuple[Tps | Failure, ...]
    gad: tuple[Gad | Failure, ...]
    dimensions: tuple[Dimension | Failure, ...]
    global_dimensions: tuple[GlobalDimension, ...]
    diagrams: tuple[Diagram | Failure, ...]
    distances: tuple[DiagramDistance, ...]
    images: tuple[PersistenceImage, ...]


@dataclass(frozen=True)
class Evaluation(Result):
    scores: tuple[VectorScore, ...]
    planted: PlantedScores | None
    semeval: tuple[SemevalScore, ...]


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
