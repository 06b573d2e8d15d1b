"""Predicting a word's polysemy in one line, with no client to keep."""

import os
from functools import lru_cache

from polyseme.client import Client
from polyseme.per_process import PerProcess
from polyseme.results.predictions import Prediction
from polyseme.settings import MODEL


def predict_polysemy(word: str, *, model: str = MODEL) -> Prediction:
    """Tell whether a word is ambiguous, and predict how many senses a dictionary would list.

    This asks the gateway at POLYSEME_URL or, if that is unset, computes in this process.

    Args:
        word: A word or phrase of the model. Its case may differ from the model's.
        model: The model's name. The default is "starter", which comes with Polyseme.

    Returns:
        The word's senses, its predicted number of dictionary senses, and its measurements.

    Raises:
        UnknownWordError: The model lacks the word.
        NotFoundError: There is no such model.

    Examples:
        >>> predict_polysemy("solution").sense_count > 2
        True
    """
    setup = (os.environ.get(f"POLYSEME_{name}") for name in ("URL", "API_KEY", "CA_FILE", "HOME"))
    return _shared_client(*setup).get().predict_polysemy(word, model=model)


@lru_cache(maxsize=1)
def _shared_client(*_setup: str | None) -> PerProcess[Client]:
    """Create a client, which is reused for as long as the variables in `_setup` stay the same."""
    return PerProcess(Client)
