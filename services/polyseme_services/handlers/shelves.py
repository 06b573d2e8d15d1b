"""Where the store keeps models and corpora."""

from pathlib import Path

from polyseme.settings import MODEL
from polyseme_services.runtime.store.shelves import Shelf

STARTER = Path(__file__).resolve().parents[1] / "starter"
"""The folder of the model that comes with Polyseme."""
STORE_FOLDERS = ("models", "corpora", "jobs", "files")


def model_shelf(home: Path) -> Shelf:
    """Return the shelf of the models in the store at `home`, with the bundled starter model."""
    return Shelf("model", home / "models", {MODEL: STARTER})


def corpus_shelf(home: Path) -> Shelf:
    """Return the shelf of the corpora in the store at `home`."""
    return Shelf("corpus", home / "corpora", {})
