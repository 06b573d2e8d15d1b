"""A client in other processes: pickled, or inherited by a fork."""

import asyncio
import pickle
import subprocess
import sys

from polyseme import AsyncClient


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
