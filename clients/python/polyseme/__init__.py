"""Which words have several meanings, from word vectors.

>>> from polyseme import predict_polysemy
>>> predict_polysemy("solution").sense_count > 2
True
"""

from polyseme.async_client import AsyncClient
from polyseme.client import Client
from polyseme.errors import (
    AlreadyExistsError,
    BadFileError,
    DeadlineExceededError,
    InvalidArgumentError,
    JobCancelledError,
    MissingDataError,
    NotFoundError,
    OverloadedError,
    PermissionDeniedError,
    PolysemeError,
    StoreFullError,
    UnauthenticatedError,
    UnavailableError,
    UnknownWordError,
)
from polyseme.results.base import Failure, Results
from polyseme.results.clusters import (
    Cluster,
    Clustering,
    ClusteringSummary,
    Member,
    Picture,
    Place,
    Projection,
    Trial,
)
from polyseme.results.dimension import Dimension, GlobalDimension
from polyseme.results.jobs import Evaluation, Geometry, Job
from polyseme.results.models import Corpus, File, Model
from polyseme.results.predictions import Prediction, Scores
from polyseme.results.research import Study
from polyseme.results.senses import (
    Disambiguation,
    GroupedSentence,
    PlantedScores,
    SemevalScore,
    Sense,
    WordSenses,
)
from polyseme.results.topology import Bar, Diagram, DiagramDistance, Gad, PersistenceImage, Tps
from polyseme.results.views import Atlas, NearWord, Profile, Standing
from polyseme.results.words import (
    Collocation,
    Example,
    Neighbour,
    Neighbours,
    Relation,
    Similarity,
    TextVector,
    VectorScore,
)
from polyseme.settings import TextSettings, TrainingSettings
from polyseme.shortcuts import predict_polysemy

__all__ = [
    "AlreadyExistsError",
    "AsyncClient",
    "Atlas",
    "BadFileError",
    "Bar",
    "Client",
    "Cluster",
    "Clustering",
    "ClusteringSummary",
    "Collocation",
    "Corpus",
    "DeadlineExceededError",
    "Diagram",
    "DiagramDistance",
    "Dimension",
    "Disambiguation",
    "Evaluation",
    "Example",
    "Failure",
    "File",
    "Gad",
    "Geometry",
    "GlobalDimension",
    "GroupedSentence",
    "InvalidArgumentError",
    "Job",
    "JobCancelledError",
    "Member",
    "MissingDataError",
    "Model",
    "NearWord",
    "Neighbour",
    "Neighbours",
    "NotFoundError",
    "OverloadedError",
    "PermissionDeniedError",
    "PersistenceImage",
    "Picture",
    "Place",
    "PlantedScores",
    "PolysemeError",
    "Prediction",
    "Profile",
    "Projection",
    "Relation",
    "Results",
    "Scores",
    "SemevalScore",
    "Sense",
    "Similarity",
    "Standing",
    "StoreFullError",
    "Study",
    "TextSettings",
    "TextVector",
    "Tps",
    "TrainingSettings",
    "Trial",
    "UnauthenticatedError",
    "UnavailableError",
    "UnknownWordError",
    "VectorScore",
    "WordSenses",
    "predict_polysemy",
]
