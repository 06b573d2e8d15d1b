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
_SIZES = (10, 25, TPS_SIZE, DIMENSION_SIZE)

Columns = dict[str, Floats]
"""Features by name, one value for each word. NaN stands for a value that is undefined."""

Measure = Callable[[Ints], tuple[Columns, Ints]]
"""`measure_words`, for one model."""

TPS_COLUMN, DIMENSION_COLUMN = f"topology/tps {TPS_SIZE}", f"topology/mle {DIMENSION_SIZE}"


def measure_words(model: Model, rows: Ints) -> tuple[Columns, Ints]:
    """The words' geometric features, and their neighbours' rows, padded with -1."""
    values = np.full((len(rows), 3 * len(_SIZES) + 1), np.nan)
    similarities = np.full((len(rows), MEASURED_NEIGHBOURS), np.nan)
    near = np.full((len(rows), MEASURED_NEIGHBOURS), -1, np.int32)
    for i, found in enumerate(
        neighbourhoods(model.vectors, model.search(), rows, MEASURED_NEIGHBOURS)
    ):
        values[i] = _measure_one(found)
        similarities[i, : len(found)] = 1 - found.gram.diagonal() / 2
        near[i, : len(found)] = found.rows
    names = [
        f"{name} {n}"
        for name in ("topology/tps", "topology/mle", "similarity/cohesion")
        for n in _SIZES
    ]
    columns = dict(zip([*names, "topology/twonn"], values.T, strict=True))
    columns |= {f"similarity/neighbour {n}": similarities[:, n - 1] for n in (1, 3, *_SIZES)}
    return columns, near


def cached_measure(model: Model) -> Measure:
    """For a job that asks for many words twice: for a predictor, and then for senses."""
    known: dict[int, tuple[Floats, Ints]] = {}

    def recall(rows: Ints) -> tuple[Columns, Ints]:
        asked = rows.tolist()
        new = [row for row in asked if row not in known]
        columns, near = measure_words(model, np.array(new, np.intp))
        table = np.column_stack(list(columns.values()))
        known.update(zip(new, zip(table, near, strict=True), strict=True))
        values, neighbours = zip(*map(known.__getitem__, asked), strict=True)
        for row in set(asked).difference(new):  # No word is asked for a third time.
            del known[row]
        return dict(zip(columns, np.array(values).T, strict=True)), np.array(neighbours)

    return recall


def _measure_one(near: Neighbourhood) -> list[float | None]:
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
