import time
from concurrent.futures import ThreadPoolExecutor

from polyseme_services.runtime.cache import Cache


def test_callers_who_come_together_load_once():
    kept, loads = Cache(2), []

    def load(name):
        loads.append(name)
        time.sleep(0.05)
        return [name]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda _: kept(load, "a"), range(8))) == [["a"]] * 8
    assert loads == ["a"]


def test_the_least_recently_used_goes_first():
    kept = Cache(2)
    a, b = kept(list, "a"), kept(list, "b")
    kept(list, "a")
    kept(list, "c")
    assert kept(list, "a") is a
    assert kept(list, "b") is not b
