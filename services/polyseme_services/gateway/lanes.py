"""Sorting calls into lanes, so that a small prediction never waits behind a costly call.

A lane has its own threads, and its own limit on calls under way. Each of the seven services is a
lane in a deployment of its own. The calls that can run a transformer have lanes in the
deployment `encoders`, and the further lanes share the deployment `heavy`.
"""

from typing import Any

from polyseme.api import SERVICES, Method
from polyseme.v1.files_pb2 import Document
from polyseme_services.gateway.wire import decode_request

HEAVY = "heavy"
BULK = "polysemy-bulk"
"""The lane of the polysemy service's calls that can take seconds."""
SLOW = "polysemy-slow"
"""The lane of its calls that can take minutes."""
ENCODERS = "encoders"
"""The deployment that runs transformers, and its lane for a sentence or a few."""
ENCODERS_BULK = "encoders-bulk"
"""The lane for longer texts, files and batches."""
ENCODERS_SLOW = "encoders-slow"
"""The lane for grouping sentences, and for splitting a sense."""

_NICENESS = 8
"""Threads yield to the gateway, which needs the time to refuse calls, but not to jobs, at 19."""
_COSTLY_NICENESS = 15
_HEAVY_LANES = {
    "store": _NICENESS,
    "pipelines": _NICENESS,
    BULK: _COSTLY_NICENESS,
    SLOW: _COSTLY_NICENESS,
}
DEPLOYMENTS = {
    **{name: {name: _NICENESS} for name in SERVICES if name not in _HEAVY_LANES},
    HEAVY: _HEAVY_LANES,
    ENCODERS: {
        ENCODERS: _NICENESS,
        ENCODERS_BULK: _COSTLY_NICENESS,
        ENCODERS_SLOW: _COSTLY_NICENESS,
    },
}
"""The lanes of each deployment, with the niceness of their threads."""

DEPLOYMENT_OF_LANE = {lane: name for name, lanes in DEPLOYMENTS.items() for lane in lanes}

_LARGEST_LOOK_UP_BYTES = 1024
"""The largest request that counts as a look-up: about a hundred words."""
_COSTLY_AT_ANY_SIZE = {
    "ListAmbiguous": BULK,
    "TabulateAmbiguous": SLOW,
    "MapVocabulary": SLOW,
    "CompareModels": SLOW,
    "ImportGlossary": SLOW,
    "InduceSenses": ENCODERS_SLOW,
    "SplitSense": ENCODERS_SLOW,
    # An edit may have to wait for another.
    **dict.fromkeys(["AddSense", "RenameSense", "MergeSenses", "RemoveSense"], BULK),
    **dict.fromkeys(["MoveExample", "UndoEdit", "CopyModel"], BULK),
}
_DISAMBIGUATING = {"Disambiguate", "DisambiguateText", "BatchDisambiguateText"}


def lane_of(method: Method, payload: bytes, as_json: bool) -> str:
    """Return the name of the lane in which an encoded request is to be answered.

    That is its service's name, except for the polysemy service's large or costly calls. These
    include all that can run a transformer, and the thesis preset, which takes a second for each
    word. Only a small request is decoded.
    """
    if method.service != "polysemy":
        return method.service
    if lane := _COSTLY_AT_ANY_SIZE.get(method.descriptor.name):
        return lane
    is_large = len(payload) > _LARGEST_LOOK_UP_BYTES
    if method.descriptor.name in _DISAMBIGUATING:
        is_long = is_large or _has_document(decode_request(method, payload, as_json))
        return ENCODERS_BULK if is_long else ENCODERS
    if is_large:
        return BULK
    if "preset" in method.descriptor.input_type.fields_by_name:
        request: Any = decode_request(method, payload, as_json)
        if request.preset == "thesis":
            return SLOW
    return method.service


def _has_document(request: Any) -> bool:
    """Return whether a request gives a file, which as an upload can be far longer than itself."""
    return any(field.message_type is Document.DESCRIPTOR for field, _ in request.ListFields())
