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
    InvalidArgumentError,
    JobCancelledError,
    MissingDataError,
    NotFoundError,
    PolysemeError,
    UnauthenticatedError,
    UnavailableError,
    UnknownWordError,
)
from polyseme.results import (
    Collocation,
    Corpus,
    Dimension,
    Evaluation,
    Example,
    Failure,
    File,
    Job,
    Model,
    Neighbour,
    Neighbours,
    Prediction,
    Relation,
    Scores,
    Similarity,
    TextVector,
    Tps,
    VectorScore,
)
from polyseme.settings import TextSettings, TrainingSettings
from polyseme.shortcuts import predict_polysemy

__all__ = [
    "AlreadyExistsError",
    "AsyncClient",
    "BadFileError",
    "Client",
    "Collocation",
    "Corpus",
    "Dimension",
    "Evaluation",
    "Example",
    "Failure",
    "File",
    "InvalidArgumentError",
    "Job",
    "JobCancelledError",
    "MissingDataError",
    "Model",
    "Neighbour",
    "Neighbours",
    "NotFoundError",
    "PolysemeError",
    "Prediction",
    "Relation",
    "Scores",
    "Similarity",
    "TextSettings",
    "TextVector",
    "Tps",
    "TrainingSettings",
    "UnauthenticatedError",
    "UnavailableError",
    "UnknownWordError",
    "VectorScore",
    "predict_polysemy",
]
