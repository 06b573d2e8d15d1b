"""TPS, dimension and neighbours' similarities, all from one neighbourhood for each word."""

from collections.abc import Callable

import numpy as np

from polyseme.settings import DIMENSION_SIZE, TPS_SIZE
from polyseme_services.dimension.estimators import mle, twonn
from polyseme_services.geometry.neighbourhood import Neighbourhood, neighbourhoods
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.topology.tps import topological_polysemy
from polyseme_services.vectors.model import Model

MEASURED_NEIGHBOURS = 100
"""The number of neighbours that are searched for around each word."""
_SIZES = (10, 25, TPS_SIZE, DIMENSION_SIZE)
"""The numbers of neighbours at which each feature is measured."""

Columns = dict[str, Floats]
"""Features by name, one value for each word. NaN stands for a value that is undefined."""

Measure = Callable[[Ints], tuple[Columns, Ints]]
"""A function that does what `measure_words` does for one model, given the words' rows."""

TPS_COLUMN = f"topology/tps {TPS_SIZE}"
DIMENSION_COLUMN = f"topology/mle {DIMENSION_SIZE}"


def as_table(columns: Columns) -> Floats:
    """Put named features side by side, in their order, as an array of shape (words, features)."""
    return np.column_stack(list(columns.values()))


def measure_words(model: Model, rows: Ints) -> tuple[Columns, Ints]:
    """Measure the geometric features of the model's words in `rows`.

    Returns:
        The features by name, each of shape (len(rows),): TPS, dimension, and the neighbours'
        cohesion and cosines, at several sizes. Then each word's neighbours' rows, nearest first and
        padded with −1, shape (len(rows), `MEASURED_NEIGHBOURS`).
    """
    values = np.full((len(rows), 3 * len(_SIZES) + 1), np.nan)
    similarities = np.full((len(rows), MEASURED_NEIGHBOURS), np.nan)
    near = np.full((len(rows), MEASURED_NEIGHBOURS), -1, np.int32)
    searched = neighbourhoods(model.vectors, model.search(), rows, MEASURED_NEIGHBOURS)
    for i, found in enumerate(searched):
        values[i] = _measure_neighbourhood(found)
        similarities[i, : len(found)] = 1 - found.gram.diagonal() / 2
        near[i, : len(found)] = found.rows
    at_each_size = ("topology/tps", "topology/mle", "similarity/cohesion")
    names = [f"{name} {n}" for name in at_each_size for n in _SIZES]
    columns = dict(zip([*names, "topology/twonn"], values.T, strict=True))
    columns |= {f"similarity/neighbour {n}": similarities[:, n - 1] for n in (1, 3, *_SIZES)}
    return columns, near


def cached_measure(model: Model) -> Measure:
    """Return `measure_words` for one model, with a cache that serves each word one more time.

    This is for a job that measures many words twice: for a predictor, and then for senses.
    """
    cache: dict[int, tuple[Floats, Ints]] = {}

    def measure_or_recall(rows: Ints) -> tuple[Columns, Ints]:
        """Measure the rows that are not cached, and take the others out of the cache."""
        asked = rows.tolist()
        new = [row for row in asked if row not in cache]
        columns, near = measure_words(model, np.array(new, np.intp))
        table = as_table(columns)
        cache.update(zip(new, zip(table, near, strict=True), strict=True))
        values, neighbours = zip(*map(cache.__getitem__, asked), strict=True)
        for row in set(asked).difference(new):  # No word is asked for a third time.
            del cache[row]
        return dict(zip(columns, np.array(values).T, strict=True)), np.array(neighbours)

    return measure_or_recall


def _measure_neighbourhood(near: Neighbourhood) -> list[float | None]:
    """Return one word's TPS, then its MLE dimension, then its cohesion, each at all `_SIZES`.

    The last value is the TWO-NN dimension of the whole neighbourhood. A value is None if it is
    undefined, or if there are too few neighbours for it.
    """
    sizes = [n for n in _SIZES if n <= len(near)]
    missing = [None] * (len(_SIZES) - len(sizes))
    return [
        *(topological_polysemy(near.gram, np.array(sizes)) if sizes else []),
        *missing,
        *(mle(near.nearest(n)) for n in sizes),
        *missing,
        # The squared distance from the word to its neighbours' centre.
        *(near.gram[:n, :n].mean() for n in sizes),
        *missing,
        None if missing else twonn(near),
    ]
