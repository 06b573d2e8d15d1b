"""Polyseme tells which words have several meanings, and which one a sentence uses.

Examples:
    >>> from polyseme import predict_polysemy
    >>> predict_polysemy("solution").sense_count > 2
    True
"""

from polyseme.async_client import AsyncClient
from polyseme.client import Client
from polyseme.errors import CODES
from polyseme.results import RESULT_CLASSES
from polyseme.settings import TextSettings, TrainingSettings
from polyseme.shortcuts import predict_polysemy

# Every result and every error is public. `make stubs` lists them in __init__.pyi, for tools that
# read the source and do not run it.
_CLASSES = RESULT_CLASSES | {error.__name__: error for error in CODES}
globals().update(_CLASSES)

__all__ = ["AsyncClient", "Client", "TextSettings", "TrainingSettings", "predict_polysemy"]
__all__ += sorted(_CLASSES)
