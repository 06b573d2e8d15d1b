"""Calls that share a pass. The network here gives each use its `start`, and can be held up."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from polyseme.progress import ABANDONED, check_abandoned
from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.tuned.batching import Batcher
from tests.processes import eventually


class Busy:
    """A batcher with room for one pass, which a call of the text "held" has taken."""

    def __init__(self, pool):
        self.pool, self.passes, self.release = pool, [], threading.Event()
        self.batcher = Batcher(self.encode, passes=1)
        pool.submit(self.batcher, [Span("held", 0, 1)])
        eventually(lambda: self.passes)

    def encode(self, spans):
        self.passes.append([span.start for span in spans])
        if spans[0].text == "held":
            self.release.wait()
        check_abandoned()
        if any(span.text == "bad" for span in spans):
            raise ValueError("bad text")
        return np.array([span.start for span in spans])

    def queue(self, text, *starts, abandoned=None):
        def call():
            ABANDONED.set(abandoned)
            return self.batcher(spans).tolist()

        spans = [Span(text, start, start + 1) for start in starts]
        future = self.pool.submit(call)
        eventually(lambda: spans[0] in self.batcher._open.spans)
        return future


@pytest.fixture
def busy():
    with ThreadPoolExecutor(4) as pool:
        yield (network := Busy(pool))
        network.release.set()


def test_calls_that_arrive_during_a_pass_share_the_next_and_get_their_own_vectors(busy):
    calls = [busy.queue("a", 1, 2), busy.queue("b", 3), busy.queue("c", 4, 5)]
    busy.release.set()
    assert [call.result(60) for call in calls] == [[1, 2], [3], [4, 5]]
    assert busy.batcher([Span("alone", 6, 7)]).tolist() == [6]
    assert busy.passes == [[0], [1, 2, 3, 4, 5], [6]]


def test_only_the_caller_at_fault_gets_an_error(busy):
    bad, good = busy.queue("bad", 1), busy.queue("good", 2)
    busy.release.set()
    assert good.result(60) == [2]
    assert str(bad.exception(60)) == "bad text"


def test_a_pass_goes_on_when_the_caller_who_runs_it_is_cancelled(busy):
    busy.queue("leaves", 1, abandoned=(gone := threading.Event()))
    stays = busy.queue("stays", 2)
    gone.set()
    busy.release.set()
    assert stays.result(60) == [2]
    assert busy.passes == [[0], [1, 2]]


def test_a_document_takes_no_place_in_the_queue(busy):
    document = busy.pool.submit(busy.batcher, [Span("word " * 1000, 5, 9)])
    assert document.result(60).tolist() == [5]
