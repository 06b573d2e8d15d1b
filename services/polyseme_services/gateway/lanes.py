"""Which calls wait for which. A small prediction shares no process or limit with a costly call.

A lane has its own threads, and its own limit on calls under way. Each of the seven services is a
lane in a deployment of its own. The further lanes share the deployment `heavy`.
"""

from typing import Any

from polyseme.api import SERVICES, Method
from polyseme_services.gateway.wire import decode_request

HEAVY = "heavy"
BULK, SLOW = "polysemy-bulk", "polysemy-slow"
"""The polysemy service's calls that can take seconds, and those that can take minutes."""

# Threads run below the gateway, which must have the time to refuse calls, and above jobs, at 19.
_NICENESS, _COSTLY_NICENESS = 8, 15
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

_LARGEST_LOOK_UP_BYTES = 1024  # About a hundred words.
_COSTLY_AT_ANY_SIZE = {
    "ListAmbiguous": BULK,
    "TabulateAmbiguous": SLOW,
    "MapVocabulary": SLOW,
    "InduceSenses": SLOW,
}


def lane_of(method: Method, payload: bytes, as_json: bool) -> str:
    """Choose a call's lane, without reading more of the request than a look-up would hold."""
    if method.service != "polysemy":
        return method.service
    if lane := _COSTLY_AT_ANY_SIZE.get(method.descriptor.name):
        return lane
    if len(payload) > _LARGEST_LOOK_UP_BYTES:
        return BULK
    # The thesis's predictor takes a second for each word.
    if "preset" in method.descriptor.input_type.fields_by_name:
        request: Any = decode_request(method, payload, as_json)
        if request.preset == "thesis":
            return SLOW
    return method.service
