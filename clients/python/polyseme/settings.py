"""Defaults and limits, each written once for the SDK, the command line and the services."""

from dataclasses import dataclass, field, fields
from typing import Any

from polyseme.errors import check_choice, check_range

VERSION = "0.1.0"

MODEL = "starter"
NEIGHBOURS = 10
ANALOGY_ANSWERS = 5
EXAMPLES = 5
COLLOCATIONS = 10
AMBIGUOUS_WORDS = 100
ATLAS_WORDS = 50_000
PLANTED_PAIRS = 200
EVALUATED_WORDS = 300_000
TPS_SIZE = 50
DIMENSION_SIZE = 100
GAD_NEIGHBOURS = (25, 500)
# The thesis's annulus, above, is so wide that every point of a true surface is a boundary in it.
GAD_NEIGHBOURS_IN_CLOUD = (40, 80)
MANIFOLD_DIMENSION = 2
DEGREE = 1
IMAGE_RESOLUTION = 20
PRESET_SAMPLE = 1_000
STUDY_SAMPLE = 500
STUDY_FILES = ("henneberg.csv", "all.key", "countries.csv")
STUDY_GROUPS = "word-groups"
STUDY_SECTIONS: tuple[str, ...] = ("tps", "agreement", "spheres", "henneberg", "gad", "dimension")
STUDY_SECTIONS += ("prediction", "ablation", "clustering", "groups", "countries", "numbers")

# The first of each is the default.
ESTIMATORS: tuple[str, ...] = ("mle", "twonn", "tle", "lpca", "knn", "corrint", "danco", "ess")
ESTIMATORS += ("fishers", "gride", "mada", "mind_ml", "mom", "ph")
PRESETS = ("default", "thesis")
FEATURE_SETS = ("cheap", "thesis", "full")
FEATURE_FORMATS = ("parquet", "csv")
CLUSTERING_ALGORITHMS: tuple[str, ...] = ("ward", "average", "complete", "single", "kmeans")
CLUSTERING_ALGORITHMS += ("minibatch", "kmedoids", "gmm", "spectral", "hdbscan", "tomato")
PROJECTIONS = ("pca", "umap")
IMAGE_FORMATS = ("png", "svg")
NORMALISATIONS = ("default", "thesis")
EXPORT_FORMATS = ("word2vec", "word2vec-binary", "glove", "fasttext")

HOST = "127.0.0.1"
HTTP_PORT = 8000
GRPC_PORT = 9000
TIMEOUT_SECONDS = 300
RETRY_SECONDS = 120

MAX_BATCH = 1_000
MAX_NEIGHBOURS_IN_BATCH = 1_000_000
MAX_CLUSTERED_WORDS = 200_000
MAX_PRESET_BATCH = 5
MAX_SEED = 2**31 - 1
MAX_SYNCS = 10_000
MAX_REQUEST_BYTES = 4 << 20
MAX_RESPONSE_BYTES = 1 << 30
MAX_UPLOAD_BYTES = 64 << 30
CHUNK_BYTES = 1 << 20


def _number(default: float, low: float, high: float, meaning: str) -> Any:
    return field(default=default, metadata={"range": (low, high), "help": meaning})


def _choice(choices: tuple[str, ...], meaning: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices, "help": meaning})


def _free_text(meaning: str) -> Any:
    return field(default="", metadata={"help": meaning})


@dataclass(frozen=True)
class _Checked:
    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if "range" in setting.metadata:
                check_range(setting.name, value, *setting.metadata["range"])
            if "choices" in setting.metadata:
                check_choice(setting.name, value, setting.metadata["choices"])


@dataclass(frozen=True)
class TextSettings(_Checked):
    """How files become tokens."""

    language: str = _free_text("a code such as en (default: detected)")
    normalisation: str = _choice(NORMALISATIONS, "thesis splits at all punctuation")
    text_field: str = _free_text("what to read of JSON Lines, CSV and Parquet (default: text)")
    phrase_passes: int = _number(2, 0, 10, "each joins pairs, as in new_york; 0 keeps single words")
    phrase_threshold: float = _number(200, 0, 1e9, "the higher, the fewer phrases")
    phrase_decay: float = _number(0.5, 0, 1, "multiplies the threshold after each pass")


@dataclass(frozen=True)
class TrainingSettings(_Checked):
    """word2vec with negative sampling (Mikolov et al. 2013)."""

    algorithm: str = _choice(("sgns", "cbow"), "skip-gram, or continuous bag of words")
    dimensions: int = _number(300, 2, 4096, "length of each vector")
    epochs: int = _number(5, 1, 1000, "passes over the corpus; by default, more for a small one")
    window: int = _number(5, 1, 100, "most context words on each side")
    negatives: int = _number(5, 1, 100, "noise words for each window")
    noise_exponent: float = _number(0.75, -1, 2, "noise words are drawn by count to this power")
    sample: float = _number(
        1e-5, 0, 1, "thin out more frequent words; by default, less in a small corpus"
    )
    min_count: int = _number(5, 1, 10**9, "leave out words that occur less often")
    max_words: int = _number(0, 0, 10**9, "keep only this many of the most frequent; 0 keeps all")
    learning_rate: float = _number(0.025, 1e-5, 1, "initial rate; by default, twice this for cbow")
    min_learning_rate: float = _number(2.5e-6, 0, 1, "the rate falls linearly to this")
    batch_size: int = _number(0, 0, 16_384, "windows in one step; 0 is 1, or 640 on a GPU")
    device: str = _choice(("auto", "cpu", "gpu"), "auto takes a GPU if there is one")
    workers: int = _number(0, 0, 1024, "Ray Train workers; 0 trains in the job's own process")
    syncs: int = _number(
        0, 0, MAX_SYNCS, "merges of workers' changes in an epoch; 0 follows workers"
    )
    threads: int = _number(0, 0, 1024, "for each worker; 0 uses every core; 1 is repeatable")
    seed: int = _number(0, 0, MAX_SEED, "seed of all random choices")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(
            "min_learning_rate", self.min_learning_rate, 0, self.learning_rate, "the learning_rate"
        )
