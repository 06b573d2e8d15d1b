"""Where the store keeps models and corpora."""

from pathlib import Path

from polyseme.settings import MODEL
from polyseme_services.runtime.store.shelves import Shelf

STARTER = Path(__file__).resolve().parents[1] / "starter"
STORE_FOLDERS = ("models", "corpora", "jobs", "files")


def model_shelf(home: Path) -> Shelf:
    return Shelf("model", home / "models", {MODEL: STARTER})


def corpus_shelf(home: Path) -> Shelf:
    return Shelf("corpus", home / "corpora", {})
