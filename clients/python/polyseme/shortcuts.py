"""The main job in one line, with no client to keep."""

import os
from functools import lru_cache

from polyseme.client import Client
from polyseme.results.predictions import Prediction
from polyseme.settings import MODEL


def predict_polysemy(word: str, *, model: str = MODEL) -> Prediction:
    """Ask the gateway at POLYSEME_URL or, when that is unset, compute in this process."""
    setup = (os.environ.get(f"POLYSEME_{name}") for name in ("URL", "API_KEY", "CA_FILE", "HOME"))
    return _client(os.getpid(), *setup).predict_polysemy(word, model=model)


@lru_cache(maxsize=1)
def _client(*_setup: object) -> Client:
    """One client for as long as the process and its settings stay the same."""
    return Client()
