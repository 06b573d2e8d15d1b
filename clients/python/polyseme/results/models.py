"""Descriptions of the models, corpora and files that the store holds."""

from dataclasses import dataclass

from polyseme.results.base import Result


@dataclass(frozen=True)
class Model(Result):
    """A description of a model, which is word vectors and what has been fitted on them.

    Attributes:
        name: The name by which calls ask for it.
        words: How many words and phrases have a vector.
        dimensions: The length of each vector.
        language: Its language, as a code such as "en". It is empty if that is unknown.
        labels: What its predictor was fitted on, WordNet 3.0 or a table's name. It is empty if
            there is no predictor.
        notes: What was dropped or renamed on the way in, and what the model lacks.
    """

    name: str
    words: int
    dimensions: int
    language: str
    labels: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Corpus(Result):
    """A description of a tokenised text, on which models can be trained.

    Attributes:
        name: The name by which `train_vectors` asks for it.
        language: Its language, as a code such as "en". It is empty if that is unknown.
        sentences: How many sentences it has.
        tokens: Its length, in words.
        words: How many distinct words and phrases it has.
        notes: What was left out, or could not be decoded.
    """

    name: str
    language: str
    sentences: int
    tokens: int
    words: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class File(Result):
    """An upload or an export in the store.

    Attributes:
        id: The id by which it is downloaded or deleted.
        size: Its size in bytes.
    """

    id: str
    size: int
