import json

import pytest

from polyseme.api import METHODS
from polyseme_services.gateway.lanes import DEPLOYMENT_OF_LANE, lane_of

SENTENCE = {"word": "bank", "sentence": "She sat on the bank."}


@pytest.mark.parametrize(
    ("rpc", "fields", "deployment", "lane"),
    [
        ("PredictPolysemy", {"word": "bank"}, "polysemy", "polysemy"),
        ("FindSenses", {"words": ["bank"] * 500}, "heavy", "polysemy-bulk"),
        ("Disambiguate", {"uses": [SENTENCE]}, "encoders", "encoders"),
        ("Disambiguate", {"uses": [SENTENCE] * 100}, "encoders", "encoders-bulk"),
        ("DisambiguateText", {"text": "A bank."}, "encoders", "encoders"),
        ("DisambiguateText", {"text": "A bank. " * 200}, "encoders", "encoders-bulk"),
        ("DisambiguateText", {"document": {"file": "upload"}}, "encoders", "encoders-bulk"),
        ("InduceSenses", {"word": "bank"}, "encoders", "encoders-slow"),
    ],
)
def test_no_call_waits_behind_a_costlier_kind(rpc, fields, deployment, lane):
    [method] = [one for one in METHODS if one.descriptor.name == rpc]
    as_bytes = method.request(**fields).SerializeToString()
    assert lane_of(method, as_bytes, as_json=False) == lane
    assert lane_of(method, json.dumps(fields).encode(), as_json=True) == lane
    assert DEPLOYMENT_OF_LANE[lane] == deployment
