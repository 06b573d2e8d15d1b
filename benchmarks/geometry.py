"""TPS beside ripser.py, and ScaNN beside exact search, on one thread."""

import warnings

import numpy as np
from ripser import ripser
from threadpoolctl import threadpool_limits

from benchmarks.measuring import median_seconds, report, timed
from polyseme_services.index.model import Model
from polyseme_services.index.neighbourhood import neighbourhood_of
from polyseme_services.index.queries import neighbours
from polyseme_services.topology.tps import topological_polysemy

SIZES = np.arange(10, 251, 10)


def random_rows(model: Model, count: int) -> np.ndarray:
    return np.random.default_rng(1).choice(len(model), count, replace=False)


@threadpool_limits.wrap(1)
def compare_tps(model: Model) -> None:
    """Both sides start from the same neighbours' rows."""
    vectors, rows = model.vectors, random_rows(model, 100)
    words = list(zip(rows, neighbours(vectors, model.search(), rows, SIZES[-1]), strict=True))

    def ours() -> list:
        return [
            topological_polysemy(neighbourhood_of(vectors, *word).gram, SIZES) for word in words
        ]

    def theirs() -> list:
        values = []
        for row, near in words:
            offsets = vectors.unit(near) - vectors.unit(row)
            directions = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
            values.append(
                [ripser(directions[:n], maxdim=0)["dgms"][0][:-1, 1].sum() / 2 for n in SIZES]
            )
        return values

    warnings.filterwarnings("ignore", "The input point cloud has more columns")
    difference = np.abs(np.divide(ours(), theirs()) - 1).max()
    our_time, their_time = (
        1000 * seconds / len(rows) for seconds in median_seconds(3, ours, theirs)
    )
    report("TPS at 25 sizes, for each word", f"{our_time:.2f} ms; ripser.py {their_time:.1f} ms")
    report(
        "TPS, ratio", f"{their_time / our_time:.0f} times ripser.py; values within {difference:.0e}"
    )


@threadpool_limits.wrap(1)
def compare_search(model: Model, k: int = 250) -> None:
    if model.search().name != "scann":
        raise SystemExit(f"{model.name} has no ScaNN index: it is too small, or ScaNN is missing.")
    rows = random_rows(model, 1000)
    (fast, found), (slow, exact) = (
        timed(lambda search=search: neighbours(model.vectors, search, rows, k))
        for search in (model.search(), model.search(exact=True))
    )
    recall = np.mean([np.isin(a, b) for a, b in zip(found, exact, strict=True)])
    report(
        f"ScaNN at {k}, {len(model):,} words of {model.name}",
        f"recall {recall:.3f}; {fast:.2f} ms a word; batched exact search {slow:.2f} ms",
    )
