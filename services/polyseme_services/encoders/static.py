"""Encoding a use from the model's own vectors of the words around it."""

import numpy as np
from scipy.sparse import csr_array

from polyseme_services.encoders.interface import Contexts
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.centred import NO_WORD, CentredVectors, unit
from polyseme_services.vectors.frequency import Frequencies

WINDOW = 30
OFFSETS = np.r_[-WINDOW:0, 1 : WINDOW + 1]

# These were chosen on SemCor.
_SMOOTHING = 1e-4
_SIDE_WEIGHT = 0.4
_SIDE_DECAY = 0.4
_SIDE_WORDS = 4


def context_windows(text: Ints, passages: Ints, starts: Ints, ends: Ints) -> Ints:
    """The rows around each of the spans `text[start:end]`, as far as its passage reaches.

    `passages` numbers each word's passage. The result has a column for each of `OFFSETS`.
    """
    places = np.where(OFFSETS < 0, starts[:, None], ends[:, None] - 1) + OFFSETS
    inside = (places >= 0) & (places < len(text))
    places *= inside
    return np.where(inside & (passages[places] == passages[starts, None]), text[places], NO_WORD)


def weighted_sums(space: CentredVectors, around: Ints, weights: Floats) -> Floats:
    """Of the directions of the words in each window."""
    present = around != NO_WORD
    rows, columns = np.unique(around[present], return_inverse=True)
    ends = np.append(0, present.sum(axis=1).cumsum())
    terms = csr_array(
        (weights[present].astype(np.float32), columns, ends), (len(around), len(rows))
    )
    return terms @ space.directions(rows)


class StaticEncoder:
    """The topic of the context, and the words just before and after, from a model's vectors."""

    min_sense_distance = 0.72

    def __init__(self, space: CentredVectors, frequencies: Frequencies) -> None:
        self._space = space
        self._weights = frequencies.sif_weights(_SMOOTHING)

    def encode(self, contexts: Contexts) -> Floats:
        around, distances = contexts.windows, np.abs(OFFSETS)
        close = np.broadcast_to(_SIDE_DECAY**distances * (distances <= _SIDE_WORDS), around.shape)
        topic, before, after = (
            unit(weighted_sums(self._space, around, weights))
            for weights in (
                self._weights[around] / np.sqrt(distances),
                close * (OFFSETS < 0),
                close * (OFFSETS > 0),
            )
        )
        return np.hstack([topic, _SIDE_WEIGHT * before, _SIDE_WEIGHT * after])
