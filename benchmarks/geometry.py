"""TPS, GAD, dimension and search, each beside its peers, on one thread."""

import warnings
from collections import Counter
from functools import partial
from importlib.util import find_spec

import numpy as np
import skdim
from gudhi.sklearn.rips_persistence import RipsPersistence
from ripser import ripser
from scipy.stats import ks_2samp
from threadpoolctl import threadpool_limits

from benchmarks.measuring import median_seconds, report, timed
from polyseme_services.geometry.neighbourhood import neighbourhood_of
from polyseme_services.research.thesis.features import DIMENSION_SIZES, dimension_estimates
from polyseme_services.topology.gad import THESIS_ANNULI, classify_on_surface
from polyseme_services.topology.tps import topological_polysemy
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import neighbours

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
def compare_gad(model: Model, count: int = 4) -> None:
    """All start from the same neighbours' rows, and find their distances once for each word."""
    vectors, rows = model.vectors, random_rows(model, count)
    words = list(zip(rows, neighbours(vectors, model.search(), rows, 2000), strict=True))
    rips = RipsPersistence(1, input_type="full distance matrix", homology_coeff_field=2)
    peers = {
        "ripser.py": lambda d: ripser(d, distance_matrix=True)["dgms"][1],
        "GUDHI": lambda d: rips.fit_transform([d])[0],
    }
    if find_spec("gph"):
        from gph import ripser_parallel

        peers["giotto-ph"] = lambda d: ripser_parallel(d, metric="precomputed")["dgms"][1]

    def ours(word: tuple) -> list:
        return classify_on_surface(neighbourhood_of(vectors, *word), THESIS_ANNULI)

    def theirs(bars_of, word: tuple) -> list:
        near = neighbourhood_of(vectors, *word)
        distances = near.distances()
        parts = (slice(ring.first - 1, ring.last) for ring in THESIS_ANNULI)
        return [
            ring.classify_bars(near, bars_of(distances[part, part]).astype(float))
            for ring, part in zip(THESIS_ANNULI, parts, strict=True)
        ]

    ours(words[0])
    contenders = {"Polyseme": ours} | {name: partial(theirs, f) for name, f in peers.items()}
    runs = [{name: timed(partial(f, word)) for name, f in contenders.items()} for word in words]
    seconds = {name: sum(run[name][0] for run in runs) / count for name in contenders}
    verdicts = {name: [found for run in runs for found in run[name][1]] for name in contenders}
    kinds = Counter(verdict.kind for verdict in verdicts["Polyseme"])
    report("GAD at 23 settings, for each word", f"{seconds['Polyseme']:.2f} s; {dict(kinds)}")
    for name in peers:
        same = sum(a == b for a, b in zip(verdicts["Polyseme"], verdicts[name], strict=True))
        report(
            f"GAD by {name}",
            f"{seconds[name]:.1f} s, {seconds[name] / seconds['Polyseme']:.1f} times as long; "
            f"the same class and scores in {same} of {len(verdicts[name])}",
        )


@threadpool_limits.wrap(1)
def compare_dimension(model: Model, count: int = 200) -> None:
    """scikit-dimension does for each word just what its `fit_transform_pw` would."""
    vectors, rows = model.vectors, random_rows(model, count)
    size, random = DIMENSION_SIZES[-1], np.random.RandomState(0)
    words = list(zip(rows, neighbours(vectors, model.search(), rows, size), strict=True))
    estimators = {
        "mle": lambda _, radii: skdim.id.MLE()._fit(radii, 0),
        "twonn": lambda points, _: skdim.id.TwoNN().fit(points).dimension_,
        "tle": lambda points, radii: skdim.id.TLE()._idtle(points, radii[None]),
        "lpca": lambda points, _: skdim.id.lPCA().fit(points).dimension_,
        "knn": lambda points, _: skdim.id.KNN(random_state=random).fit(points).dimension_,
    }

    def ours() -> np.ndarray:
        return np.array(
            [list(dimension_estimates(neighbourhood_of(vectors, *word))) for word in words]
        )

    def theirs(precision: type = np.float32) -> np.ndarray:
        values = []
        for row, near in words:
            points = vectors.unit(near).astype(precision)
            radii = np.linalg.norm(points - vectors.unit(row).astype(float), axis=1)
            values.append(
                [f(points[:k], radii[:k]) for f in estimators.values() for k in DIMENSION_SIZES]
            )
        return np.array(values)

    warnings.simplefilter("ignore", RuntimeWarning)
    mine, expected = (v.reshape(count, len(estimators), -1) for v in (ours(), theirs(np.float64)))
    for i, name in enumerate(estimators):
        a, b = mine[:, i].ravel(), expected[:, i].ravel()
        agreement = f"within {np.abs(a / b - 1).max():.0e}"
        if name == "knn":
            agreement = f"means {a.mean():.0f} and {b.mean():.0f}; KS p = {ks_2samp(a, b)[1]:.2f}"
        report(f"{name}, {len(a):,} values", agreement)
    our_time, their_time = (1000 * s / count for s in median_seconds(3, ours, theirs))
    report(
        "25 dimensions, for each word",
        f"{our_time:.2f} ms; scikit-dimension {their_time:.0f} ms; "
        f"{their_time / our_time:.1f} times as long",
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
