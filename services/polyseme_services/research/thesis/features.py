"""The thesis's 194 features (Triki 2021, section 3.3.4): 100 of TPS, 25 of dimension, 69 of GAD.

They are measured in groups, each from one neighbourhood. A model that is too small for a size
leaves that size's features NaN.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from polyseme_services.dimension.estimators import LOCAL_ESTIMATORS
from polyseme_services.geometry.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.geometry.words import WordSpace
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.gad import KINDS, THESIS_ANNULI, RankAnnulus, classify_on_surface
from polyseme_services.topology.measurements import Columns
from polyseme_services.topology.tps import STATISTICS, death_statistics, degree_zero_deaths

TPS_SIZES = np.arange(10, 251, 10)
"""The numbers of neighbours at which the thesis measures TPS (section 3.3.1)."""
DIMENSION_SIZES = (25, 50, 100, 150, 200)
"""The numbers of neighbours at which it estimates the local dimension (section 3.3.3)."""
_GAD_SCORES = ("longest", "second")
"""The lengths of GAD's two longest bars over the annulus's width."""


@dataclass(frozen=True)
class FeatureGroup:
    """Features that are computed together from one neighbourhood of a word.

    Attributes:
        name: Names the folder that caches the values. A change to the values needs a new name.
        columns: The features' names.
        neighbours: The number of neighbours that they need.
        compute: Gives one word's value for each column, from its neighbourhood.
        words_at_once: The words in one task. That is a few seconds' work, which is what an
            interruption can lose.
    """

    name: str
    columns: tuple[str, ...]
    neighbours: int
    compute: Callable[[Neighbourhood], Floats]
    words_at_once: int

    def measure(self, space: WordSpace, rows: Ints) -> Floats:
        """Compute the group's features for the words in `rows`, shape (len(rows), len(columns))."""
        values = np.empty((len(rows), len(self.columns)), np.float32)
        vectors, search = space.model.vectors, space.model.search(space.exact)
        for i, near in enumerate(neighbourhoods(vectors, search, rows, self.neighbours)):
            values[i] = self.compute(near)
        return values


def dimension_estimates(near: Neighbourhood) -> Iterator[float | None]:
    """Yield a word's local dimension by each estimator in turn, at each of `DIMENSION_SIZES`.

    These are the 25 features of Triki (2021, section 3.3.3). An estimate is None if it is
    undefined, or if the neighbourhood is too small for its size.
    """
    for estimator in LOCAL_ESTIMATORS.values():
        for k in DIMENSION_SIZES:
            yield estimator(near.nearest(k)) if k <= len(near) else None


def _tps_and_dimensions(near: Neighbourhood) -> Floats:
    """Compute a word's 125 cheap features from its neighbourhood, shape (125,).

    The first 100 are TPS and the degree-0 deaths' maximum, mean and standard deviation at each of
    `TPS_SIZES` (Triki 2021, section 3.3.1). The 25 estimates of dimension follow. A size that
    exceeds the neighbourhood gives NaN.
    """
    statistics = np.full((len(TPS_SIZES), len(STATISTICS)), np.nan)
    if len(sizes := TPS_SIZES[len(near) >= TPS_SIZES]):
        statistics[: len(sizes)] = death_statistics(degree_zero_deaths(near.gram, sizes), sizes)
    return np.append(statistics, np.array(list(dimension_estimates(near)), float))


def gad_group(name: str, annuli: Sequence[RankAnnulus], words_at_once: int) -> FeatureGroup:
    """Define a group of Geometric Anomaly Detection's features, with five for each annulus.

    Three mark the word's class, and two are the lengths of its longest bars. `name` names the
    group's cache, and `words_at_once` is the size of a task.
    """
    parts = (*KINDS, *_GAD_SCORES)
    columns = tuple(f"gad_{part}_{ring.first}_{ring.last}" for ring in annuli for part in parts)
    neighbours = max(ring.last for ring in annuli)
    return FeatureGroup(name, columns, neighbours, partial(_gad_features, annuli), words_at_once)


def _gad_features(annuli: Sequence[RankAnnulus], near: Neighbourhood) -> Floats:
    """Run Geometric Anomaly Detection (Stolz et al. 2020) on one word, in each of the `annuli`.

    Returns:
        Five values for each annulus in turn, shape (5 × len(annuli),): the one-hot class (boundary,
        manifold or singular), and the two longest bars over the annulus's width. They are NaN for
        an annulus that reaches beyond the neighbourhood.
    """
    values = np.full((len(annuli), len(KINDS) + len(_GAD_SCORES)), np.nan)
    fitting = [i for i, ring in enumerate(annuli) if ring.last <= len(near)]
    results = classify_on_surface(near, [annuli[i] for i in fitting])
    for i, found in zip(fitting, results, strict=True):
        values[i] = [*(found.kind == kind for kind in KINDS), found.longest, found.second]
    return values.ravel()


_CHEAP_COLUMNS = (
    *(f"{statistic}_{n}" for n in TPS_SIZES for statistic in STATISTICS),
    *(f"{estimator}_{k}" for estimator in LOCAL_ESTIMATORS for k in DIMENSION_SIZES),
)
CHEAP_GROUP = FeatureGroup(
    "cheap", _CHEAP_COLUMNS, int(TPS_SIZES[-1]), _tps_and_dimensions, words_at_once=500
)
"""The 100 features of TPS, and then the 25 of dimension."""
GAD_GROUP = gad_group("gad", THESIS_ANNULI, words_at_once=4)
"""GAD's 69 classes and 46 scores, from the thesis's 23 annuli."""


def is_gad_score(column: str) -> bool:
    """Tell whether a feature's name, such as gad_longest_25_500, is that of a GAD bar's length.

    The thesis uses only GAD's classes, and not these scores.
    """
    return column.split("_")[1] in _GAD_SCORES


def feature_set(name: str, measure: Callable[[FeatureGroup], Floats]) -> Columns:
    """Gather the features of one named set, as columns by name.

    Args:
        name: "cheap" gives the 125 of TPS and dimension, "thesis" adds GAD's 69 classes, and "full"
            also adds GAD's 46 scores.
        measure: Gives a group's values for the words in question, shape (n, len(group.columns)).
    """
    return {
        column: values
        for group in ([CHEAP_GROUP] if name == "cheap" else [CHEAP_GROUP, GAD_GROUP])
        for column, values in zip(group.columns, measure(group).T, strict=True)
        if name == "full" or not is_gad_score(column)
    }
