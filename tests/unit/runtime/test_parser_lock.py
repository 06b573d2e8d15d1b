"""Threads can open stored arrays at the same time, on every release of Python 3.11."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from polyseme_services.corpus.shards import Shard


def test_a_shard_opens_while_a_collection_lets_another_thread_open_it(tmp_path):
    shard, others, thresholds = Shard(tmp_path, 0), [], gc.get_threshold()
    shard.save(np.arange(3))

    def let_another_thread_in(*_):
        if sys._getframe(1).f_globals["__name__"] == "ast" and not others:
            others.append(pool.submit(shard.tokens))
            wait(others, timeout=0.2)

    with ThreadPoolExecutor(1) as pool:
        gc.set_threshold(1)
        gc.callbacks.append(let_another_thread_in)
        try:
            tokens = shard.tokens()
        finally:
            gc.callbacks.remove(let_another_thread_in)
            gc.set_threshold(*thresholds)
    assert tokens.tolist() == others[0].result().tolist() == [0, 1, 2]
