"""Training is placed on the nodes that an autoscaler can start, as well as those that run."""

import pytest

from polyseme.errors import InvalidArgumentError
from polyseme.settings import TrainingSettings
from polyseme_services.runtime.compute import Machine
from polyseme_services.training.placement import fit_to_machines

GIB = 1 << 30

HEAD = Machine(0, 4 * GIB, 0)
IDLE = [HEAD, Machine(4, 16 * GIB, 0), *[Machine(4, 16 * GIB, 0, is_running=False)] * 3]
LARGER = Machine(64, 256 * GIB, 0, is_running=False)


@pytest.mark.parametrize(
    ("chosen", "machines", "words", "workers_and_threads"),
    [
        ({"workers": 4, "threads": 4}, IDLE, 10**6, (4, 4)),
        ({"workers": 8}, IDLE, 10**6, (8, 2)),
        ({"workers": 2}, IDLE, 2 * 10**6, (2, 4)),  # Each needs 9.6 GB, and so a node of its own.
        ({}, [HEAD, LARGER], 10**6, (1, 64)),
    ],
)
def test_training_may_wait_for_nodes_that_it_needs(chosen, machines, words, workers_and_threads):
    found = fit_to_machines(TrainingSettings(**chosen), machines, True, words)
    assert (found.workers, found.threads) == workers_and_threads


@pytest.mark.parametrize(
    ("chosen", "machines", "workers_and_threads"),
    [
        ({}, IDLE, (1, 4)),
        ({}, [*IDLE, LARGER], (1, 4)),
        ({}, [Machine(4, 16 * GIB, 0), LARGER], (0, 4)),
        ({"workers": 2}, IDLE, (2, 2)),
    ],
)
def test_training_keeps_to_running_nodes_that_can_hold_it(chosen, machines, workers_and_threads):
    found = fit_to_machines(TrainingSettings(**chosen), machines, True, 10**6)
    assert (found.workers, found.threads) == workers_and_threads


@pytest.mark.parametrize(
    ("chosen", "words", "message"),
    [
        ({"workers": 5, "threads": 4}, 10, "room for 4 such workers"),
        ({"workers": 2, "threads": 2}, 2 * 10**6, "take 2 of the workers, and each needs 9.6 GB"),
    ],
)
def test_training_that_further_nodes_would_not_help_is_refused(chosen, words, message):
    with pytest.raises(InvalidArgumentError, match=message):
        fit_to_machines(TrainingSettings(**chosen), IDLE, True, words)
