"""A client in other processes: pickled, or inherited by a fork."""

import asyncio
import pickle
import subprocess
import sys

from polyseme import AsyncClient
from tests.made import ENCODER


def test_a_client_that_was_used_can_be_pickled(client, url):
    expected = client.predict_polysemy("bank")
    assert pickle.loads(pickle.dumps(client)).predict_polysemy("bank") == expected
    assert pickle.loads(pickle.dumps(expected)) == expected

    other = AsyncClient(url)
    asyncio.run(other.predict_polysemy("bank"))
    assert asyncio.run(pickle.loads(pickle.dumps(other)).predict_polysemy("bank")) == expected


def run(program, *arguments):
    """In a Python of its own, which can fork without the tests' threads."""
    subprocess.run([sys.executable, "-c", program, *arguments], check=True, timeout=240)


SHARING = """
import asyncio, multiprocessing, sys
from polyseme import AsyncClient, Client

client, other = Client(sys.argv[1]), AsyncClient(sys.argv[1])

def ask(word):
    found = {client.predict_polysemy(word).word for _ in range(20)}
    return found | {asyncio.run(other.predict_polysemy(word)).word}

words = ["bank", "bass", "crane", "spring"]
ask("solution")
with multiprocessing.get_context("fork").Pool(2) as pool:
    asking = pool.map_async(ask, words)
    assert ask("solution") == {"solution"}
    assert asking.get(120) == [{word} for word in words]
"""


def test_forked_children_get_their_own_answers_from_their_parents_client(url):
    run(SHARING, url)


COMPUTING = """
import multiprocessing, os, sys
os.environ["OMP_NUM_THREADS"] = "2"
from polyseme import Client

client = Client()

def compute(top):
    groups = client.induce("bank", ["The bank lent them money."] * 40, encoder=sys.argv[1])
    return len(client.atlas(top).words), len(groups)

assert compute(600) == (600, 40)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(compute, [2100]).get(120) == (2100, 40)
"""


def test_a_forked_child_computes_what_its_parent_has_used_threads_for():
    run(COMPUTING, ENCODER)


LOCKING = """
import fcntl, os, pathlib, sys
from polyseme_services.runtime.store.shelves import locked

folder, (waiting, release) = pathlib.Path(sys.argv[1]), os.pipe()
with locked(folder):
    if not os.fork():
        os.close(release)
        os._exit(len(os.read(waiting, 1)))
fcntl.flock((folder / ".lock").open(), fcntl.LOCK_EX | fcntl.LOCK_NB)
"""


def test_a_child_that_is_forked_during_a_lock_does_not_keep_it(tmp_path):
    run(LOCKING, tmp_path)
