"""Many analogies at once.

A test set has few distinct words. Their similarities to the vocabulary are computed once, and a
question's scores are then two additions for each word, and not a product of vectors.
"""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.matrix import Vectors

_WORDS_AT_ONCE = 512


def best_answers(vectors: Vectors, abc: Ints, spellings: Ints, progress: Progress) -> Ints:
    """For each row of `abc`, the word nearest to b − a + c, and the word nearest to c alone.

    The second is the trivial guess (Linzen 2016). Both are among the first `len(spellings)` words,
    each of which `spellings` gives the row of its first spelling. a, b and c are no answers.
    """
    asked, places = np.unique(abc, return_inverse=True)
    unit, places = vectors.unit(asked), places.reshape(abc.shape)
    best, answers = np.full((2, len(abc)), -np.inf, np.float32), np.full((2, len(abc)), -1)
    for start in range(0, len(spellings), _WORDS_AT_ONCE):
        progress("solving analogies", start / len(spellings))
        block = slice(start, min(start + _WORDS_AT_ONCE, len(spellings)))
        _improve(unit @ vectors.unit(block).T, places, abc, spellings[block], best, answers)
    return answers


@njit(cache=True, nogil=True)
def _improve(
    similarities: Floats, places: Ints, abc: Ints, spellings: Ints, best: Floats, answers: Ints
) -> None:
    for q in range(len(abc)):
        a, b, c = places[q, 0], places[q, 1], places[q, 2]
        for kind in range(2):
            offset, to_beat, better = np.float32(kind == 0), best[kind, q], 0
            for w in range(len(spellings)):  # Most blocks end here, in a loop that is vectorised.
                score = similarities[c, w] + offset * (similarities[b, w] - similarities[a, w])
                better += score > to_beat
            for w in range(len(spellings) if better else 0):
                score = similarities[c, w] + offset * (similarities[b, w] - similarities[a, w])
                if score > to_beat and spellings[w] not in (abc[q, 0], abc[q, 1], abc[q, 2]):
                    to_beat = best[kind, q] = score
                    answers[kind, q] = spellings[w]
