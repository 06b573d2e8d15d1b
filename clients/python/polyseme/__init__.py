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
    Disambiguation,
    Evaluation,
    Example,
    Failure,
    File,
    GroupedSentence,
    Job,
    Model,
    Neighbour,
    Neighbours,
    PlantedScores,
    Prediction,
    Relation,
    Scores,
    SemevalScore,
    Sense,
    Similarity,
    TextVector,
    Tps,
    VectorScore,
    WordSenses,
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
    "Disambiguation",
    "Evaluation",
    "Example",
    "Failure",
    "File",
    "GroupedSentence",
    "InvalidArgumentError",
    "Job",
    "JobCancelledError",
    "MissingDataError",
    "Model",
    "Neighbour",
    "Neighbours",
    "NotFoundError",
    "PlantedScores",
    "PolysemeError",
    "Prediction",
    "Relation",
    "Scores",
    "SemevalScore",
    "Sense",
    "Similarity",
    "TextSettings",
    "TextVector",
    "Tps",
    "TrainingSettings",
    "UnauthenticatedError",
    "UnavailableError",
    "UnknownWordError",
    "VectorScore",
    "WordSenses",
    "predict_polysemy",
]
