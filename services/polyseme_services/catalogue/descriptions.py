"""The names of a model's parts, and the descriptions of models and corpora that clients get."""

from pathlib import Path

from polyseme.v1 import store_pb2
from polyseme_services.encoders.loading import DEFAULT
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.vectors.model import CORPUS

PREDICTOR = "predictor"
"""The subfolder of a model that holds its predictor of the number of senses."""
SENSES = "senses"
"""The subfolder of a model that holds its words' senses."""
THESIS = "thesis"
"""The subfolder of a model that holds the predictor of the thesis preset."""
ANSWERS = "answers.npz"
"""The file in a predictor's folder that holds its stored predictions, and its labels."""
NO_PREDICTOR = "no-predictor.txt"
"""The file in a model's folder in which a pipeline says why it fitted no predictor."""


def describe_model(name: str, folder: Path, fit_failure: str = "") -> store_pb2.Model:
    """Describe the model in `folder` from its manifests, with notes on the parts that it lacks.

    `fit_failure` says why a job has just failed to fit a predictor, and replaces the usual note.
    """
    manifest = read_manifest(folder)
    keys = ("words", "dimensions", "language", "notes")
    model = store_pb2.Model(name=name, **{key: manifest[key] for key in keys})
    if (folder / PREDICTOR).exists():
        predictor = read_manifest(folder / PREDICTOR)
        model.labels = predictor["labels"]
        model.notes.extend(filter(None, [*predictor["notes"], predictor["warning"]]))
    else:
        model.notes.append(fit_failure or why_no_predictor(name, folder))
    if not (folder / SENSES).exists():
        model.notes.append(why_no_senses(name))
    elif has_lesser_senses(folder):
        option = "" if model.language == "en" else " --multilingual"
        model.notes.append(
            "Its senses were found without the default encoder. To find better ones, run "
            f"`polyseme download{option}` and then `polyseme fit --model {name}`."
        )
    return model


def has_lesser_senses(folder: Path) -> bool:
    """Tell whether a model has senses that the default encoder could improve on from its text."""
    if not ((folder / SENSES).exists() and (folder / CORPUS).exists()):
        return False
    encoder = read_manifest(folder / SENSES).get("encoder")
    return encoder != DEFAULT if read_manifest(folder)["language"] else encoder is None


def why_no_senses(name: str) -> str:
    """Return the message for a model that has no senses, with the command that finds them."""
    return f"No senses have been found yet: `polyseme fit --model {name}` finds them."


def why_no_predictor(name: str, folder: Path) -> str:
    """Return why a model has no predictor: the reason stored in it, or how to fit one."""
    if (folder / NO_PREDICTOR).exists():
        return (folder / NO_PREDICTOR).read_text(encoding="utf-8")
    return f"No predictor has been fitted yet. Run: polyseme fit --model {name}"


def describe_corpus(name: str, folder: Path) -> store_pb2.Corpus:
    """Describe the corpus in `folder` from its manifest."""
    manifest = read_manifest(folder)
    keys = ("language", "sentences", "tokens", "words", "notes")
    return store_pb2.Corpus(name=name, **{key: manifest[key] for key in keys})
