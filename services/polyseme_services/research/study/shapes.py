"""The study's sections that try TPS and GAD on shapes whose singular points are known."""

from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.settings import MANIFOLD_DIMENSION, TPS_SIZE
from polyseme_services.geometry.points.cloud import PointCloud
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
_VARIANCES = {"clean": 0.0, "noisy": 0.1}
"""The variance of the Gaussian noise on each coordinate of the spheres' points."""
_SPHERE_POINTS = 20_000
_NEAR = 200
"""TPS is measured at this many of the points nearest to where the spheres touch."""
_FAR = 1_500
"""TPS is also measured at this many of the other points, drawn at random."""
_HENNEBERG_ANNULUS = RadiusAnnulus(1.5, 2)


def touching_spheres(dimensions: int, variance: float, each: int = _SPHERE_POINTS) -> Floats:
    """Sample two unit spheres that touch at the origin (Triki 2021, figures 3.23 to 3.26).

    Args:
        dimensions: The number of coordinates, which also seeds the sample.
        variance: The variance of the Gaussian noise that is added to every coordinate of every
            point.
        each: The number of points drawn uniformly on each sphere.

    Returns:
        The point of contact, and then each sphere's points, shape (1 + 2 × each, dimensions).
    """
    random = np.random.default_rng(dimensions)
    points = random.normal(size=(2 * each, dimensions))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points[:, 0] += np.repeat([-1, 1], each)
    points = np.vstack([np.zeros(dimensions), points])
    return points + random.normal(0, np.sqrt(variance), points.shape)


def spheres_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on whether TPS finds the point at which two spheres touch.

    TPS is measured at the contact, near it and far from it, in several dimensions, with and without
    noise. The blocks are a table, and plots of TPS against the distance to the contact.
    """
    variance = _VARIANCES["noisy"]
    yield (
        f"Two unit spheres of {_SPHERE_POINTS:,} points each touch at one singular point (figures "
        f"3.23 to 3.26). TPS at n = {TPS_SIZE} is measured there, at the {_NEAR} points nearest to "
        f"it, and at {_FAR:,} others. The noise is Gaussian, with a variance of {variance}."
    )
    yield (
        "The thesis found that in 2 and 3 dimensions TPS peaks around the point of contact, and "
        "not at it; that the peak fades as the dimension grows, where the point itself tends to "
        "score highest; and that noise hides it in few dimensions."
    )
    cases = list(product(_VARIANCES, _DIMENSIONS))
    with closing(study.compute.tasks()) as tasks:
        work = partial(_measure_spheres, study.scratch)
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
    for noise in _VARIANCES:
        axes = plots.panels(len(_DIMENSIONS) // 2, 2, width=2.8, height=2.5)
        for panel, dimensions in zip(axes, _DIMENSIONS, strict=True):
            distances, tps = found[noise, dimensions]
            panel.scatter(distances[1:], tps[1:], 4, plots.BLUE, alpha=0.4, linewidths=0)
            panel.scatter(0, tps[0], 40, plots.RED)
            panel.set(title=f"{dimensions} dimensions", xlabel="distance to contact", ylabel="TPS")
        yield plots.render(axes, f"The {noise} spheres. Red is the point of contact.")


def henneberg_section(study: StudyContext) -> Blocks:
    """Yield the report's blocks on GAD and TPS on the Henneberg surface, which crosses itself.

    They are a table of each GAD class's size, its mean TPS, and the AUC of TPS for that class, and
    plots of both measures from two sides. Without the surface's points, a notice stands instead.
    """
    ring = _HENNEBERG_ANNULUS
    yield (
        f"GAD with radii {ring.inner} and {ring.outer}, and TPS at n = {TPS_SIZE}, on a surface "
        "that passes through itself (figures 3.27 and 3.28; the points are those of Stolz et al. "
        "2020). The thesis found that GAD marks the intersections, and that TPS, which should be "
        "highest there, is higher on the manifold."
    )
    if (points := study.data.henneberg) is None or len(points) <= TPS_SIZE:
        yield MissingInput(f"This needs the surface: give `data` a folder that has {HENNEBERG}.")
        return
    cloud = PointCloud.saved(study.scratch / "henneberg.npy", points)
    survey = Survey(cloud, np.arange(len(cloud)), study.compute, study.progress)
    verdicts = detect_anomalies(survey, ring, MANIFOLD_DIMENSION)
    kinds = np.array([KINDS.index(cast(GadResult, verdict).kind) for verdict, _ in verdicts])
    tps = np.array(survey.map_rows(_tps_of_points, "Henneberg surface"))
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
        plots.gad_classes(left, points[:, view], kinds)
        order = np.argsort(tps)
        dots = right.scatter(*points[order][:, view].T, 7, tps[order], linewidths=0)
        right.figure.colorbar(dots, label="TPS")
    yield plots.render(axes, "GAD and TPS on the Henneberg surface, from above and from the side.")


def _tps_of_points(space: Space, rows: Ints) -> list[float]:
    """Compute TPS (Jakubowski et al. 2020) for each point in `rows`, over `TPS_SIZE` neighbours.

    A point with fewer neighbours uses all that it has, and one with under two gets 0.
    """
    return [
        topological_polysemy(near.gram, np.array([len(near)]))[0] if len(near) > 1 else 0
        for near in space.neighbourhoods(rows, TPS_SIZE)
    ]


def _measure_spheres(scratch: Path, case: tuple[str, int]) -> tuple[Floats, Floats]:
    """Sample two touching spheres, and measure TPS at their contact, near it and far from it.

    `case` holds the name of the noise and the number of dimensions. The points are saved in the
    folder `scratch`.

    Returns:
        The distances to the contact, and the TPS, each of shape (1 + `_NEAR` + `_FAR`,). The
        contact comes first, then the points nearest to it, and then a random sample of the others.
    """
    noise, dimensions = case
    points = touching_spheres(dimensions, _VARIANCES[noise])
    distances = np.linalg.norm(points - points[0], axis=1)
    near, rest = np.split(np.argsort(distances), [_NEAR + 1])
    rows = np.append(near, np.random.default_rng(0).choice(rest, _FAR, replace=False))
    with threadpool_limits(1):
        tps = _tps_of_points(PointCloud.saved(scratch / f"{noise}-{dimensions}.npy", points), rows)
    return distances[rows], np.array(tps)
