"""Solving many analogies at once.

A test set has few distinct words. Their similarities to the vocabulary are computed once, so that
scoring a word as the answer to a question takes two additions, and no product of vectors.
"""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress
from polyseme_services.vectors.matrix import Vectors

_WORDS_AT_ONCE = 512


def best_answers(vectors: Vectors, abc: Ints, first_rows: Ints, progress: Progress) -> Ints:
    """Answer each analogy by vector offset, and by the trivial baseline of Linzen (2016).

    No spelling of a, b or c is accepted as an answer.

    Args:
        vectors: The model's vectors, of which the first n are candidates.
        abc: The rows of a, b and c in each question, shape (questions, 3).
        first_rows: For each candidate, the first row with the same word in any case, shape (n,).
            Answers are given as these rows.
        progress: Is told the share of the candidates that has been tried.

    Returns:
        Rows of shape (2, questions): the word nearest to b − a + c, and that nearest to c alone.
    """
    asked, indices = np.unique(abc, return_inverse=True)
    unit, indices = vectors.unit(asked), indices.reshape(abc.shape)
    best, answers = np.full((2, len(abc)), -np.inf, np.float32), np.full((2, len(abc)), -1)
    for start in range(0, len(first_rows), _WORDS_AT_ONCE):
        progress("solving analogies", start / len(first_rows))
        block = slice(start, min(start + _WORDS_AT_ONCE, len(first_rows)))
        _update_best(unit @ vectors.unit(block).T, indices, abc, first_rows[block], best, answers)
    return answers


@njit(cache=True, nogil=True)
def _update_best(
    similarities: Floats, indices: Ints, abc: Ints, first_rows: Ints, best: Floats, answers: Ints
) -> None:
    """Update the best answer to each analogy, in place, from one block of candidate words.

    Args:
        similarities: The cosine of each word of the questions to each candidate, shape (asked, n).
        indices: The rows of a, b and c in `similarities`, shape (questions, 3).
        abc: The rows of a, b and c in the model, which may not be answers, shape (questions, 3).
        first_rows: The model's row that stands for each candidate, shape (n,).
        best: The highest scores so far, for b − a + c and for c alone, shape (2, questions).
        answers: The model's rows that have those scores, shape (2, questions).
    """
    for q in range(len(abc)):
        a, b, c = indices[q, 0], indices[q, 1], indices[q, 2]
        for kind in range(2):
            offset, to_beat, better = np.float32(kind == 0), best[kind, q], 0
            for w in range(len(first_rows)):  # Most blocks end here, in a loop that is vectorised.
                score = similarities[c, w] + offset * (similarities[b, w] - similarities[a, w])
                better += score > to_beat
            for w in range(len(first_rows) if better else 0):
                score = similarities[c, w] + offset * (similarities[b, w] - similarities[a, w])
                if score > to_beat and first_rows[w] not in (abc[q, 0], abc[q, 1], abc[q, 2]):
                    to_beat = best[kind, q] = score
                    answers[kind, q] = first_rows[w]
