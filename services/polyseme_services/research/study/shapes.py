"""TPS and GAD on shapes whose singular points are known."""

from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.settings import MANIFOLD_DIMENSION, TPS_SIZE
from polyseme_services.geometry.cloud import PointCloud
from polyseme_services.geometry.space import Space
from polyseme_services.geometry.survey import Survey
from polyseme_services.polysemy.counts.scores import auc
from polyseme_services.research.study import plots
from polyseme_services.research.study.context import StudyContext
from polyseme_services.research.study.data import HENNEBERG
from polyseme_services.research.study.report import Blocks, MissingInput, ReportTable
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.detection import detect_anomalies
from polyseme_services.topology.gad import KINDS, GadResult, RadiusAnnulus
from polyseme_services.topology.tps import topological_polysemy

_DIMENSIONS = (2, 3, 4, 5, 10, 20, 50, 300)
_NOISES = {"clean": 0.0, "noisy": 0.1}  # Variances.
_ON_EACH_SPHERE = 20_000
_NEAR, _FAR = 200, 1_500
_HENNEBERG_ANNULUS = RadiusAnnulus(1.5, 2)


def touching_spheres(dimensions: int, variance: float, each: int = _ON_EACH_SPHERE) -> Floats:
    """Two unit spheres that touch at the origin, which is the first point. All get noise."""
    random = np.random.default_rng(dimensions)
    points = random.normal(size=(2 * each, dimensions))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points[:, 0] += np.repeat([-1, 1], each)
    points = np.vstack([np.zeros(dimensions), points])
    return points + random.normal(0, np.sqrt(variance), points.shape)


def spheres_section(study: StudyContext) -> Blocks:
    yield (
        f"Two unit spheres of {_ON_EACH_SPHERE:,} points each touch at one singular point (figures "
        f"3.23 to 3.26). TPS at n = {TPS_SIZE} is measured there, at the {_NEAR} points nearest to "
        f"it, and at {_FAR:,} others. The noise is Gaussian, with a variance of {_NOISES['noisy']}."
    )
    yield (
        "The thesis found that in 2 and 3 dimensions TPS peaks around the point of contact, and "
        "not at it; that the peak fades as the dimension grows, where the point itself tends to "
        "score highest; and that noise hides it in few dimensions."
    )
    cases = list(product(_NOISES, _DIMENSIONS))
    with closing(study.compute.tasks()) as tasks:
        work = partial(_spheres, study.scratch)
        found = dict(zip(cases, tasks.map(work, cases, "spheres", study.progress), strict=True))
    rows = [
        {
            "spheres": noise,
            "dimensions": dimensions,
            "at_contact": tps[0],
            "mean_near": tps[1 : _NEAR + 1].mean(),
            "mean_far": tps[_NEAR + 1 :].mean(),
            "share_of_far_below_contact": (tps[_NEAR + 1 :] < tps[0]).mean(),
        }
        for (noise, dimensions), (_, tps) in found.items()
    ]
    yield ReportTable("tps", "TPS on the two spheres", rows)
    for noise in _NOISES:
        axes = plots.panels(len(_DIMENSIONS) // 2, 2, width=2.8, height=2.5)
        for panel, dimensions in zip(axes, _DIMENSIONS, strict=True):
            distances, tps = found[noise, dimensions]
            panel.scatter(distances[1:], tps[1:], 4, plots.BLUE, alpha=0.4, linewidths=0)
            panel.scatter(0, tps[0], 40, plots.RED)
            panel.set(title=f"{dimensions} dimensions", xlabel="distance to contact", ylabel="TPS")
        yield plots.finished(axes, f"The {noise} spheres. Red is the point of contact.")


def henneberg_section(study: StudyContext) -> Blocks:
    ring = _HENNEBERG_ANNULUS
    yield (
        f"GAD with radii {ring.inner} and {ring.outer}, and TPS at n = {TPS_SIZE}, on a surface "
        "that passes through itself (figures 3.27 and 3.28; the points are those of Stolz et al. "
        "2020). The thesis found that GAD marks the intersections, and that TPS, which should be "
        "highest there, is higher on the manifold."
    )
    if (points := study.data.henneberg) is None or len(points) <= TPS_SIZE:
        yield MissingInput(
            f"This needs the surface's points: give --data a folder that has {HENNEBERG}."
        )
        return
    cloud = PointCloud.saved(study.scratch / "henneberg.npy", points)
    survey = Survey(cloud, np.arange(len(cloud)), study.compute, study.progress)
    verdicts = detect_anomalies(survey, ring, MANIFOLD_DIMENSION)
    kinds = np.array([KINDS.index(cast(GadResult, verdict).kind) for verdict, _ in verdicts])
    tps = np.array(survey.map_rows(_tps, "Henneberg surface"))
    rows = [
        {
            "kind": name,
            "points": chosen.sum(),
            "mean_tps": tps[chosen].mean() if chosen.any() else None,
            "auc_of_tps_for_this_kind": auc(tps, chosen),
        }
        for name, chosen in zip(KINDS, kinds == np.arange(len(KINDS))[:, None], strict=True)
    ]
    yield ReportTable("kinds", "GAD's classes. An AUC of 0.5 is chance", rows)
    axes = plots.panels(2, 2, width=5.2, height=4.4)
    for left, right, view in zip(axes[::2], axes[1::2], ([0, 1], [0, -1]), strict=True):
        plots.by_kind(left, points[:, view], kinds)
        order = np.argsort(tps)
        dots = right.scatter(*points[order][:, view].T, 7, tps[order], linewidths=0)
        right.figure.colorbar(dots, label="TPS")
    yield plots.finished(
        axes, "GAD and TPS on the Henneberg surface, from above and from the side."
    )


def _tps(space: Space, rows: Ints) -> list[float]:
    return [
        topological_polysemy(near.gram, np.array([len(near)]))[0] if len(near) > 1 else 0
        for near in space.neighbourhoods(rows, TPS_SIZE)
    ]


def _spheres(scratch: Path, case: tuple[str, int]) -> tuple[Floats, Floats]:
    """Distances to the contact, and TPS: of itself, then of the near points, then of the far."""
    noise, dimensions = case
    points = touching_spheres(dimensions, _NOISES[noise])
    distances = np.linalg.norm(points - points[0], axis=1)
    near, rest = np.split(np.argsort(distances), [_NEAR + 1])
    rows = np.append(near, np.random.default_rng(0).choice(rest, _FAR, replace=False))
    with threadpool_limits(1):
        tps = _tps(PointCloud.saved(scratch / f"{noise}-{dimensions}.npy", points), rows)
    return distances[rows], np.array(tps)
