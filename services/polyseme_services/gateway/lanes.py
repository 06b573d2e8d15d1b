"""Sorting calls into lanes, so that a small prediction never waits behind a costly call.

A lane has its own threads, and its own limit on calls under way. Each of the seven services is a
lane in a deployment of its own. The further lanes share the deployment `heavy`.
"""

from typing import Any

from polyseme.api import SERVICES, Method
from polyseme_services.gateway.wire import decode_request

HEAVY = "heavy"
BULK = "polysemy-bulk"
"""The lane of the polysemy service's calls that can take seconds."""
SLOW = "polysemy-slow"
"""The lane of its calls that can take minutes."""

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
}
"""The lanes of each deployment, with the niceness of their threads."""

DEPLOYMENT_OF_LANE = {lane: name for name, lanes in DEPLOYMENTS.items() for lane in lanes}

_LARGEST_LOOK_UP_BYTES = 1024
"""The largest request that counts as a look-up: about a hundred words."""
_COSTLY_AT_ANY_SIZE = {
    "ListAmbiguous": BULK,
    "TabulateAmbiguous": SLOW,
    "MapVocabulary": SLOW,
    "InduceSenses": SLOW,
}


def lane_of(method: Method, payload: bytes, as_json: bool) -> str:
    """Return the name of the lane in which an encoded request is to be answered.

    That is its service's name, except for the polysemy service's large or costly calls. These
    include the thesis preset, which takes a second for each word. Only a small request is decoded.
    """
    if method.service != "polysemy":
        return method.service
    if lane := _COSTLY_AT_ANY_SIZE.get(method.descriptor.name):
        return lane
    if len(payload) > _LARGEST_LOOK_UP_BYTES:
        return BULK
    if "preset" in method.descriptor.input_type.fields_by_name:
        request: Any = decode_request(method, payload, as_json)
        if request.preset == "thesis":
            return SLOW
    return method.service
