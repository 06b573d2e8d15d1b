"""Jobs, and the containers in which a job returns its measurements or its scores."""

from dataclasses import dataclass

from polyseme.errors import PolysemeError
from polyseme.results.base import Failure, Result
from polyseme.results.clusters import Clustering, Picture, Projection
from polyseme.results.dimension import Dimension, GlobalDimension
from polyseme.results.glossary import Tagging
from polyseme.results.models import Corpus, File, Model
from polyseme.results.research import Study
from polyseme.results.senses import PlantedScores, SemevalScore, SenseScore
from polyseme.results.topology import Diagram, DiagramDistance, Gad, PersistenceImage, Tps
from polyseme.results.words import VectorScore

WAITING = "waiting"
"""The stage of a job that has no worker yet, and so cannot see that it is cancelled."""


@dataclass(frozen=True)
class Geometry(Result):
    """What a job of topology or dimension has measured.

    Only the field of the call that started the job is filled, in the order of the words or points.

    Attributes:
        tps: Measurements of topological polysemy.
        gad: Classes from Geometric Anomaly Detection.
        dimensions: Estimates of local intrinsic dimension.
        global_dimensions: Estimates of one dimension for all the words or points.
        diagrams: Persistence diagrams.
        distances: Distances between diagrams.
        images: Persistence images.
    """

    tps: tuple[Tps | Failure, ...]
    gad: tuple[Gad | Failure, ...]
    dimensions: tuple[Dimension | Failure, ...]
    global_dimensions: tuple[GlobalDimension, ...]
    diagrams: tuple[Diagram | Failure, ...]
    distances: tuple[DiagramDistance, ...]
    images: tuple[PersistenceImage, ...]


@dataclass(frozen=True)
class Evaluation(Result):
    """What a job of evaluation has scored. Only the field of the call that started it is filled.

    Attributes:
        scores: The scores of `evaluate_vectors`.
        planted: The scores of `evaluate_planted`.
        semeval: The scores of `evaluate_semeval`.
        senses: The scores of `evaluate_senses`.
    """

    scores: tuple[VectorScore, ...]
    planted: PlantedScores | None
    semeval: tuple[SemevalScore, ...]
    senses: tuple[SenseScore, ...] = ()


@dataclass(frozen=True)
class Job(Result):
    """Long work, as it stood when it was last looked up.

    Once it is done, either `tagging` or one of the fields from `error` to `picture` is set, and
    the others are None.

    Attributes:
        id: Its id, by which `Client.job` looks it up.
        done: Whether it has ended, in success or not.
        stage: What it is doing, such as "training".
        progress: The share of that stage which is done, from 0 to 1.
        loss: The recent loss for each prediction, while it trains vectors.
        words_per_second: How many of the corpus's words it reads a second, while it trains vectors.
        error: Why it failed, or that it was cancelled.
        model: The model that it trained, imported or fitted.
        corpus: The corpus that it built.
        file: The file that it exported.
        evaluation: The scores that it computed.
        geometry: The topology or dimensions that it measured.
        study: The report that it wrote.
        clustering: The clustering that it found.
        projection: The places that it gave to words.
        picture: The plot that it drew.
        kind: The call that started it, such as "TrainModel".
        subject: The name that it publishes under, or else the model that its request named.
        started: When it was asked for, in UTC, such as "2027-01-31T09:30:00Z".
        tagging: The tags that it wrote.
        output: While it tags, the id of the file in the store that it is writing.
    """

    id: str
    done: bool
    stage: str
    progress: float
    loss: float | None
    words_per_second: float | None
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
    subject: str = ""
    started: str = ""
    tagging: Tagging | None = None
    output: str = ""

    @property
    def state(self) -> str:
        """The job's state, which is "waiting", "running", "succeeded", "cancelled" or "failed"."""
        return job_state(self.done, self.stage, self.error.codes.reason if self.error else "")


def job_state(done: bool, stage: str, reason: str) -> str:
    """Name a job's state from whether it is done, its stage, and its error's `reason`.

    The reason is empty if there is no error. `Job.state` lists the states.
    """
    if not done:
        return WAITING if stage == WAITING else "running"
    return {"": "succeeded", "CANCELLED": "cancelled"}.get(reason, "failed")
