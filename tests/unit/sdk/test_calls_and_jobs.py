"""The service decides which measurements need a job, and the client follows it."""

import pytest

from polyseme import Client, InvalidArgumentError
from polyseme.v1.dimension_pb2 import EstimateDimensionRequest
from polyseme.v1.topology_pb2 import MeasureTpsRequest, SurveyTpsRequest


class WriteRefusedError(Exception):
    """Stands for the gateway's refusal of a read-only key."""


@pytest.fixture
def read_only():
    """An in-process client that raises with the name of any call which needs a read-write key."""
    client = Client()
    call = client._transport.call

    def refuse_writes(method, request):
        if not method.only_reads:
            raise WriteRefusedError(method.descriptor.name)
        return call(method, request)

    client._transport.call = refuse_writes
    return client


def test_a_small_measurement_needs_no_job(read_only):
    assert read_only.tps("bank", 20).n == 20
    assert read_only.dimension("bank", 20, estimator="twonn").estimator == "twonn"


@pytest.mark.parametrize(
    ("method", "arguments", "call"),
    [
        ("tps_batch", {"n": 2001}, "SurveyTps"),
        ("tps_batch", {"n": [50]}, "SurveyTps"),
        ("dimension_batch", {"k": 2001}, "SurveyDimension"),
        ("dimension_batch", {"k": [50]}, "SurveyDimension"),
        ("dimension_batch", {"estimator": ["mle"]}, "SurveyDimension"),
        ("dimension_batch", {"estimator": "mom"}, "SurveyDimension"),
    ],
)
def test_only_a_call_that_may_write_starts_the_job(read_only, method, arguments, call):
    before = {job.id for job in read_only.jobs()}
    with pytest.raises(WriteRefusedError, match=call):
        getattr(read_only, method)(["bank"], **arguments)
    assert {job.id for job in read_only.jobs()} <= before


def test_the_job_request_asks_for_the_same_work():
    subject = {"words": ["bank"], "model": "starter", "exact": True}
    response = Client()._call(MeasureTpsRequest, n_values=[20, 10], diagram=True, **subject)
    assert response.job_request == SurveyTpsRequest(subject=subject, n=[20, 10], diagram=True)


@pytest.mark.parametrize(
    ("request_type", "fields", "message"),
    [
        (MeasureTpsRequest, {"n": 2001}, "SurveyTps"),
        (EstimateDimensionRequest, {"k": 2001}, "SurveyDimension"),
        (EstimateDimensionRequest, {"estimator": "mom"}, "one of mle, twonn, tle, lpca, knn;"),
    ],
)
def test_a_request_that_allows_no_job_is_refused_if_it_needs_one(request_type, fields, message):
    with pytest.raises(InvalidArgumentError, match=message):
        Client()._call(request_type, words=["bank"], **fields)


def test_a_bad_size_in_a_list_is_named_by_its_keyword():
    with pytest.raises(InvalidArgumentError, match=r"`n\[1\]` must be a whole number"):
        Client().tps_batch(["bank"], [10, "twenty"])


def test_a_gateway_that_drops_a_list_of_sizes_gives_an_error_and_not_the_default_size():
    client = Client()
    call = client._transport.call

    def drop_sizes(method, request):
        request.ClearField("n_values")
        return call(method, request)

    client._transport.call = drop_sizes
    with pytest.raises(InvalidArgumentError, match="gateway is older"):
        client.tps_batch(["bank"], [10, 20])
