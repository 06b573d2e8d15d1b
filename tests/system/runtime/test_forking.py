"""What a forked child inherits from a process that has used the services."""

import subprocess
import sys

from tests.made import ENCODER


def run(program, *arguments):
    """In a Python of its own, which can fork without the tests' threads."""
    subprocess.run([sys.executable, "-c", program, *arguments], check=True, timeout=240)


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
