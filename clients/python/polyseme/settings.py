"""Defaults and limits, each written once for the SDK, the command line and the services."""

from dataclasses import dataclass, field, fields
from typing import Any

from polyseme.errors import check_range

VERSION = "0.1.0"

MODEL = "starter"
NEIGHBOURS = 10
ANALOGY_ANSWERS = 5
EXAMPLES = 5
TPS_SIZE = 50
DIMENSION_SIZE = 100

# The first of each is the default.
ESTIMATORS = ("mle", "twonn")
NORMALISATIONS = ("default", "thesis")
EXPORT_FORMATS = ("word2vec", "word2vec-binary", "glove", "fasttext")

HOST = "127.0.0.1"
HTTP_PORT = 8000
GRPC_PORT = 9000

MAX_BATCH = 1_000
MAX_WORD_LENGTH = 1_000
MAX_NEIGHBOURS = 10_000
MAX_NEIGHBOURS_IN_BATCH = 1_000_000
MAX_REQUEST_BYTES = 4 << 20
MAX_RESPONSE_BYTES = 1 << 30
CHUNK_BYTES = 1 << 20

_LARGE_CORPUS = 50_000_000
_MOST_DEFAULT_EPOCHS = 50
_HIGHEST_DEFAULT_SAMPLE = 1e-3


def _setting(default: float, low: float, high: float, meaning: str) -> Any:
    return field(default=default, metadata={"range": (low, high), "help": meaning})


@dataclass(frozen=True)
class TrainingSettings:
    """Skip-gram with negative sampling (Mikolov et al. 2013)."""

    dimensions: int = _setting(300, 2, 4096, "length of each vector")
    epochs: int = _setting(5, 1, 1000, "passes over the corpus; by default, more for a small one")
    window: int = _setting(5, 1, 100, "most context words on each side")
    negatives: int = _setting(5, 1, 100, "noise words for each window")
    sample: float = _setting(
        1e-5, 0, 1, "thin out more frequent words; by default, less in a small corpus"
    )
    min_count: int = _setting(5, 1, 10**9, "leave out words that occur less often")
    max_words: int = _setting(0, 0, 10**9, "keep only this many of the most frequent; 0 keeps all")
    learning_rate: float = _setting(0.025, 1e-6, 1, "initial rate, which falls linearly")
    threads: int = _setting(0, 0, 1024, "0 uses every core; 1 makes a run repeatable")
    seed: int = _setting(0, 0, 2**31 - 1, "seed of all random choices")

    @classmethod
    def for_corpus(cls, tokens: int, **chosen: Any) -> "TrainingSettings":
        """The defaults suit 50 million tokens or more, and would learn little from a small text.

        Such a text is read until as many tokens have passed. Thinning starts at the same number
        of occurrences as in a large text, and so at a higher frequency.
        """
        shortfall = max(_LARGE_CORPUS / tokens, 1)
        scaled: dict[str, Any] = {
            "epochs": min(max(cls.epochs, round(shortfall)), _MOST_DEFAULT_EPOCHS),
            "sample": min(cls.sample * shortfall, _HIGHEST_DEFAULT_SAMPLE),
        }
        return cls(**scaled | chosen)

    def __post_init__(self) -> None:
        for setting in fields(self):
            check_range(setting.name, getattr(self, setting.name), *setting.metadata["range"])
