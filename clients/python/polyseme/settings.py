"""The defaults, choices and request sizes that the SDK and the command line need.

The services read them from here too. A limit that only a service checks is in its own package.
"""

from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any

from polyseme.errors import BadFileError, check_choice, check_range

VERSION = "0.1.0"

# The defaults of arguments. The services apply them, and help and docstrings show them.
MODEL = "starter"
NEIGHBOURS = 10
ANALOGY_ANSWERS = 5
EXAMPLES = 5
COLLOCATIONS = 10
GLOSSARY_FORMATS = ("csv", "xlsx", "json", "tbx")
TAG_FORMATS = ("jsonl", "csv", "parquet")
SHIFTED_WORDS = 100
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

# What the client picks out of a study's data folder to upload.
STUDY_FILES = ("henneberg.csv", "all.key", "countries.csv")
STUDY_GROUPS = "word-groups"

# The public sets on which senses are scored, and the patterns of their files' names.
ALL_WORDS = "All-words"
COARSE_WSD = "CoarseWSD-20"
MCL_WIC = "MCL-WiC"
TWSI = "TWSI"
EDOM = "eDom"
CHAINNET = "ChainNet"
SEMEVAL = "SemEval-2010"
SENSE_SETS = {
    ALL_WORDS: ("*.data.xml", "*.gold.key.txt"),
    COARSE_WSD: ("train.data.txt", "train.gold.txt", "test.data.txt", "test.gold.txt"),
    MCL_WIC: ("*.en-en.data", "*.en-en.gold"),
    TWSI: ("Dataset-TWSI*",),
    EDOM: ("eDom*",),
    CHAINNET: ("chainnet*.json",),
    SEMEVAL: ("*.[nv].xml", "all.key"),
}
SETS_HINT = (
    "The sets and their files are: "
    + "; ".join(f"{title} ({', '.join(patterns)})" for title, patterns in SENSE_SETS.items())
    + "."
)

# The choices of arguments. Where one of them is the default, it is the first.
STUDY_SECTIONS: tuple[str, ...] = ("tps", "agreement", "spheres", "henneberg", "gad", "dimension")
STUDY_SECTIONS += ("prediction", "ablation", "clustering", "groups", "countries", "numbers")
ESTIMATORS: tuple[str, ...] = ("mle", "twonn", "tle", "lpca", "knn", "corrint", "danco", "ess")
ESTIMATORS += ("fishers", "gride", "mada", "mind_ml", "mom", "ph")
PRESETS = ("default", "thesis")
FEATURE_SETS = ("cheap", "thesis", "full")
FEATURE_FORMATS = ("parquet", "csv")
CLUSTERING_ALGORITHMS: tuple[str, ...] = ("ward", "average", "complete", "single", "kmeans")
CLUSTERING_ALGORITHMS += ("minibatch", "kmedoids", "gmm", "spectral", "hdbscan", "tomato")
POINT_READINGS = ("coordinates", "distances")
PROJECTIONS = ("pca", "umap")
IMAGE_FORMATS = ("png", "svg")
NORMALISATIONS = ("default", "thesis")
EXPORT_FORMATS = ("word2vec", "word2vec-binary", "glove", "fasttext")

HOST = "127.0.0.1"
HTTP_PORT = 8000
GRPC_PORT = 9000
TIMEOUT_SECONDS = 300
RETRY_SECONDS = 120

# The limits by which a client splits its requests, or checks them before it sends them.
MAX_BATCH = 1_000
MAX_NEIGHBOURS_IN_BATCH = 1_000_000
MAX_CLUSTERED_WORDS = 200_000
MAX_POINTS = 100_000
MAX_COORDINATES = 50_000_000
MAX_PRESET_BATCH = 5
MAX_SEED = 2**31 - 1
MAX_SYNCS = 10_000
MAX_REQUEST_BYTES = 4 << 20
MAX_RESPONSE_BYTES = 1 << 30
MAX_DOCUMENT_LENGTH = 4_000_000
MAX_UPLOAD_BYTES = 64 << 30
CHUNK_BYTES = 1 << 20


def check_cloud_shape(name: str, points: int, coordinates: int) -> None:
    """Refuse the cloud `name` if its numbers of points and of coordinates are past the limits."""
    if not 2 <= points <= MAX_POINTS or coordinates < 2 or points * coordinates > MAX_COORDINATES:
        raise BadFileError(
            f"{name} has {points:,} points of {coordinates:,} coordinates. A cloud has 2 to "
            f"{MAX_POINTS:,} points, at least 2 coordinates, and up to {MAX_COORDINATES:,} numbers."
        )


def _number(default: float, low: float, high: float) -> Any:
    """Declare a numeric setting, with its default and its range."""
    return field(default=default, metadata={"range": (low, high)})


def _choice(choices: tuple[str, ...]) -> Any:
    """Declare a setting that is one of `choices`, of which the first is the default."""
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class _Checked:
    """A dataclass of settings that refuses a field outside its declared range or choices."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if "range" in setting.metadata:
                check_range(setting.name, value, *setting.metadata["range"])
            if "choices" in setting.metadata:
                check_choice(setting.name, value, setting.metadata["choices"])


@dataclass(frozen=True)
class TextSettings(_Checked):
    """How documents become tokens. `train` and `create_corpus` take these fields as keywords.

    Attributes:
        language: A code such as "en", which sets abbreviations, ordinals and number words. By
            default it is detected.
        normalisation: "default", or "thesis", which splits words at all punctuation.
        text_field: The field or column to read of records and tables. By default it is "text", or
            else the obvious one of prose.
        phrase_passes: How often frequent pairs are joined, as in new_york, from 0 to 10; 2 by
            default. 0 keeps single words.
        phrase_threshold: The score that a pair needs to be joined, from 0 to 1e9; 200 by default.
        phrase_decay: What the threshold is multiplied by after each pass, from 0 to 1; 0.5 by
            default.

    Raises:
        InvalidArgumentError: A setting is out of range.
    """

    language: str = ""
    normalisation: str = _choice(NORMALISATIONS)
    text_field: str = ""
    phrase_passes: int = _number(2, 0, 10)
    phrase_threshold: float = _number(200, 0, 1e9)
    phrase_decay: float = _number(0.5, 0, 1)


@dataclass(frozen=True)
class TrainingSettings(_Checked):
    """How word2vec is trained, with negative sampling (Mikolov et al. 2013).

    `train` and `train_vectors` take these fields as keywords. For a text of under 50 million words,
    the defaults of `epochs` and `sample` rise.

    Attributes:
        algorithm: "sgns" for skip-gram (the default), or "cbow" for continuous bag of words.
        dimensions: The length of each vector, from 2 to 4,096; 300 by default.
        epochs: The number of passes over the text, from 1 to 1,000; 5 by default.
        window: The most context words on each side, from 1 to 100; 5 by default.
        negatives: The number of noise words for each window, from 1 to 100; 5 by default.
        noise_exponent: Noise words are drawn by their count to this power, from -1 to 2; 0.75 by
            default.
        sample: Words more frequent than this are thinned out. It is from 0, which keeps all, to 1;
            1e-5 by default.
        min_count: Words that occur less often are left out. It is at least 1; 5 by default.
        max_words: How many of the most frequent words to keep. The default, 0, keeps all.
        learning_rate: The rate at the start, from 1e-5 to 1; 0.025 by default, or 0.05 for "cbow".
        min_learning_rate: The rate at the end, to which it falls linearly. It is from 0 to
            `learning_rate`; 2.5e-6 by default.
        batch_size: How many windows step from the same weights, up to 16,384. The default, 0, means
            1 on the CPU and 640 on a GPU.
        device: "cpu", "gpu", or "auto" (the default), which takes a GPU if there is one.
        workers: The number of Ray Train workers, up to 1,024. The default, 0, trains in the job's
            own process.
        syncs: How often in an epoch the workers merge their changes, up to 10,000. The default, 0,
            follows the number of workers.
        threads: The number of threads of each worker, up to 1,024. The default, 0, uses every core,
            and 1 makes a run repeatable.
        seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.

    Raises:
        InvalidArgumentError: A setting is out of range.
    """

    algorithm: str = _choice(("sgns", "cbow"))
    dimensions: int = _number(300, 2, 4096)
    epochs: int = _number(5, 1, 1000)
    window: int = _number(5, 1, 100)
    negatives: int = _number(5, 1, 100)
    noise_exponent: float = _number(0.75, -1, 2)
    sample: float = _number(1e-5, 0, 1)
    min_count: int = _number(5, 1, 10**9)
    max_words: int = _number(0, 0, 10**9)
    learning_rate: float = _number(0.025, 1e-5, 1)
    min_learning_rate: float = _number(2.5e-6, 0, 1)
    batch_size: int = _number(0, 0, 16_384)
    device: str = _choice(("auto", "cpu", "gpu"))
    workers: int = _number(0, 0, 1024)
    syncs: int = _number(0, 0, MAX_SYNCS)
    threads: int = _number(0, 0, 1024)
    seed: int = _number(0, 0, MAX_SEED)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(
            "min_learning_rate",
            self.min_learning_rate,
            0,
            self.learning_rate,
            "the `learning_rate`",
        )


def sense_set_of(file: str) -> str:
    """Return the title of the public set that a file belongs to by its name, or else ""."""
    matches = PurePath(file).match
    return next((title for title, ones in SENSE_SETS.items() if any(map(matches, ones))), "")
