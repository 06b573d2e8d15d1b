"""The thesis's 194 features: 100 of TPS, 25 of dimension, and 69 of GAD.

They are measured in groups, each from one neighbourhood. A model that is too small for a size
leaves that size's features NaN.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from polyseme_services.dimension.estimators import LOCAL_ESTIMATORS
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.geometry.space import Space
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.gad import KINDS, THESIS_ANNULI, RankAnnulus, classify_on_surface
from polyseme_services.topology.measurements import Columns
from polyseme_services.topology.tps import STATISTICS, death_statistics, degree_zero_deaths

TPS_SIZES = np.arange(10, 251, 10)
DIMENSION_SIZES = (25, 50, 100, 150, 200)
_SCORES = ("longest", "second")


@dataclass(frozen=True)
class FeatureGroup:
    name: str
    """Of the folder that keeps its values. A change to the values needs a new name."""
    columns: tuple[str, ...]
    neighbours: int
    of: Callable[[Neighbourhood], Floats]
    words_at_once: int
    """A few seconds' work, which is what an interruption can lose."""

    def measure(self, space: Space, rows: Ints) -> Floats:
        values = np.empty((len(rows), len(self.columns)), np.float32)
        for i, near in enumerate(space.neighbourhoods(rows, self.neighbours)):
            values[i] = self.of(near)
        return values


def dimension_estimates(near: Neighbourhood) -> Iterator[float | None]:
    for estimator in LOCAL_ESTIMATORS.values():
        for k in DIMENSION_SIZES:
            yield estimator(near.nearest(k)) if k <= len(near) else None


def _tps_and_dimensions(near: Neighbourhood) -> Floats:
    statistics = np.full((len(TPS_SIZES), len(STATISTICS)), np.nan)
    if len(sizes := TPS_SIZES[len(near) >= TPS_SIZES]):
        statistics[: len(sizes)] = death_statistics(degree_zero_deaths(near.gram, sizes), sizes)
    return np.append(statistics, np.array(list(dimension_estimates(near)), float))


def gad_group(name: str, annuli: Sequence[RankAnnulus], words_at_once: int) -> FeatureGroup:
    parts = (*KINDS, *_SCORES)
    columns = tuple(f"gad_{part}_{ring.first}_{ring.last}" for ring in annuli for part in parts)
    return FeatureGroup(
        name, columns, max(r.last for r in annuli), partial(_gad, annuli), words_at_once
    )


def _gad(annuli: Sequence[RankAnnulus], near: Neighbourhood) -> Floats:
    values = np.full((len(annuli), len(KINDS) + len(_SCORES)), np.nan)
    fitting = [i for i, ring in enumerate(annuli) if ring.last <= len(near)]
    for i, found in zip(
        fitting, classify_on_surface(near, [annuli[i] for i in fitting]), strict=True
    ):
        values[i] = [*(found.kind == kind for kind in KINDS), found.longest, found.second]
    return values.ravel()


CHEAP_GROUP = FeatureGroup(
    "cheap",
    (
        *(f"{statistic}_{n}" for n in TPS_SIZES for statistic in STATISTICS),
        *(f"{estimator}_{k}" for estimator in LOCAL_ESTIMATORS for k in DIMENSION_SIZES),
    ),
    int(TPS_SIZES[-1]),
    _tps_and_dimensions,
    words_at_once=500,
)
GAD_GROUP = gad_group("gad", THESIS_ANNULI, words_at_once=4)


def is_gad_score(column: str) -> bool:
    """The thesis has GAD's classes alone."""
    return column.split("_")[1] in _SCORES


def feature_set(name: str, measure: Callable[[FeatureGroup], Floats]) -> Columns:
    """One of `FEATURE_SETS`. `measure` gives a group's values for the words in question."""
    return {
        column: values
        for group in ([CHEAP_GROUP] if name == "cheap" else [CHEAP_GROUP, GAD_GROUP])
        for column, values in zip(group.columns, measure(group).T, strict=True)
        if name == "full" or not is_gad_score(column)
    }
