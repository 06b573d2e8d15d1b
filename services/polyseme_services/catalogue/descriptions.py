"""Published folders, as clients see them."""

from pathlib import Path

from polyseme.v1 import store_pb2
from polyseme_services.runtime.store.manifest import read_manifest

PREDICTOR, SENSES, CORPUS, THESIS = "predictor", "senses", "corpus", "thesis"
"""The folders of these artefacts within a model."""
ANSWERS = "answers.npz"
"""In a predictor's folder: its stored answers, and the labels."""
NO_PREDICTOR = "no-predictor.txt"
"""The file in which a pipeline says why it fitted none."""


def describe_model(name: str, folder: Path, lack: str = "") -> store_pb2.Model:
    """`lack` is why a job has just failed to fit a predictor."""
    manifest = read_manifest(folder)
    model = store_pb2.Model(
        name=name, **{key: manifest[key] for key in ("words", "dimensions", "language", "notes")}
    )
    if (folder / PREDICTOR).exists():
        predictor = read_manifest(folder / PREDICTOR)
        model.labels = predictor["labels"]
        model.notes.extend(filter(None, [*predictor["notes"], predictor["warning"]]))
    else:
        model.notes.append(lack or why_no_predictor(name, folder))
    if not (folder / SENSES).exists():
        model.notes.append(why_no_senses(name))
    return model


def why_no_senses(name: str) -> str:
    return f"No senses have been found yet: `polyseme fit --model {name}` finds them."


def why_no_predictor(name: str, folder: Path) -> str:
    if (folder / NO_PREDICTOR).exists():
        return (folder / NO_PREDICTOR).read_text(encoding="utf-8")
    return f"No predictor has been fitted yet. Run: polyseme fit --model {name}"


def describe_corpus(name: str, folder: Path) -> store_pb2.Corpus:
    manifest = read_manifest(folder)
    keys = ("language", "sentences", "tokens", "words", "notes")
    return store_pb2.Corpus(name=name, **{key: manifest[key] for key in keys})
