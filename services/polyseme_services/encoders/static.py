"""An encoder that describes a use by the model's own vectors of the words around it."""

import numpy as np
from scipy.sparse import csr_array

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.centred import NO_WORD, CentredVectors, unit
from polyseme_services.vectors.frequency import Frequencies

WINDOW = 30
OFFSETS = np.r_[-WINDOW:0, 1 : WINDOW + 1]

# These were chosen on SemCor.
_SIF_SMOOTHING = 1e-4
_SIDE_WEIGHT = 0.4
_SIDE_DECAY = 0.4
_SIDE_WORDS = 4


def context_windows(text: Ints, passages: Ints, starts: Ints, ends: Ints) -> Ints:
    """Return the rows of the words on both sides of each span `text[start:end]`.

    Args:
        text: The model's row of each word of the text, shape (n,).
        passages: The number of the passage that each word is in, shape (n,).
        starts: The position of each span's first word, shape (spans,).
        ends: The position after each span's last word, shape (spans,).

    Returns:
        An array of shape (spans, len(OFFSETS)), with `NO_WORD` beyond the span's own passage.
    """
    indices = np.where(OFFSETS < 0, starts[:, None], ends[:, None] - 1) + OFFSETS
    inside = (indices >= 0) & (indices < len(text))
    indices *= inside
    return np.where(inside & (passages[indices] == passages[starts, None]), text[indices], NO_WORD)


def weighted_sums(space: CentredVectors, windows: Ints, weights: Floats) -> Floats:
    """Return the weighted sum of the centred unit vectors of the words in each window.

    `windows` holds rows of the model, or `NO_WORD`, which adds nothing. It and `weights` have shape
    (uses, width), and the result has shape (uses, d).
    """
    present = windows != NO_WORD
    rows, columns = np.unique(windows[present], return_inverse=True)
    ends = np.append(0, present.sum(axis=1).cumsum())
    terms = csr_array(
        (weights[present].astype(np.float32), columns, ends), (len(windows), len(rows))
    )
    return terms @ space.directions(rows)


class StaticEncoder:
    """Encodes a use by its topic and the words just before and after it, from static vectors."""

    def __init__(self, space: CentredVectors, frequencies: Frequencies) -> None:
        """Keep the centred vectors, and compute each word's smooth inverse frequency."""
        self._space = space
        self._weights = frequencies.sif_weights(_SIF_SMOOTHING)

    def encode_uses(self, windows: Ints) -> Floats:
        """Return three weighted sums of each use's context vectors side by side, shape (uses, 3d).

        The first is the topic, in which a word weighs its smooth inverse frequency over the root of
        its distance. The others cover the few words before and after the use, with weights that
        decay geometrically. Each sum is scaled to unit length, and the last two then by
        `_SIDE_WEIGHT`.
        """
        distances = np.abs(OFFSETS)
        close = np.broadcast_to(_SIDE_DECAY**distances * (distances <= _SIDE_WORDS), windows.shape)
        topic, before, after = (
            unit(weighted_sums(self._space, windows, weights))
            for weights in (
                self._weights[windows] / np.sqrt(distances),
                close * (OFFSETS < 0),
                close * (OFFSETS > 0),
            )
        )
        return np.hstack([topic, _SIDE_WEIGHT * before, _SIDE_WEIGHT * after])
