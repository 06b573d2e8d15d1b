"""Local intrinsic dimension, equal to scikit-dimension's pointwise estimates.

Each estimator takes the Gram matrix of a point's k neighbours' offsets from it, shape (k, k),
and returns None where the points leave the dimension undefined.
"""

from collections.abc import Callable

import numpy as np

from polyseme_services.runtime.arrays import Floats

_ROUNDING = 1e-5  # Relative differences below this are float32 noise.
_TWONN_KEPT = 0.9


def mle(gram: Floats) -> float | None:
    """Maximum likelihood from the neighbours' distances (Levina and Bickel 2004)."""
    radii = np.sqrt(gram.diagonal(), dtype=np.float64)
    spread = np.log(radii.max() / radii).sum() / (len(radii) - 1)
    return float(1 / spread) if spread > _ROUNDING else None


def twonn(gram: Floats) -> float | None:
    """From each neighbour's two nearest among the others (Facco et al. 2017)."""
    squares = gram.diagonal()
    distances = squares[:, None] + squares - 2 * gram
    np.fill_diagonal(distances, np.inf)
    first, second = np.partition(distances, 1, axis=1)[:, :2].T.astype(np.float64)
    distinct = first > _ROUNDING * squares
    log_ratios = np.sort(np.log(second[distinct] / first[distinct]) / 2)
    kept = log_ratios[: int(_TWONN_KEPT * len(log_ratios))]
    if len(kept) < 2 or kept[-1] < _ROUNDING:
        return None
    survival = 1 - np.arange(1, len(kept) + 1) / len(log_ratios)
    return float(kept @ -np.log(survival) / (kept @ kept))


ESTIMATORS: dict[str, Callable[[Floats], float | None]] = {"mle": mle, "twonn": twonn}
