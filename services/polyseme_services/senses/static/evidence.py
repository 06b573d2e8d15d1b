"""Which parts of a word are senses: a logistic model, fitted on planted homonyms and frozen."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.runtime.arrays import Floats, Mask
from polyseme_services.senses.static.candidates import Candidates
from polyseme_services.senses.static.features import most_of_heavier
from polyseme_services.topology.measurements import Columns
from polyseme_services.vectors.centred import NO_WORD

WEIGHTS = {
    "peers in remainder": 1.83,
    "part beyond circle": -0.73,
    "peers beyond peers": 0.93,
    "peers near heavier part": -0.95,
    "rarity of peers": 0.35,
    "nearest neighbour": -0.66,
    "tps": -0.16,
    "dimension": -0.51,
    "link": -1.41,
    "constant": -2.26,
}
"""The logistic model's coefficients, as scripts/fit_sense_weights.py prints them.

The names are written to the manifest. In them, "peers" are a part's neighbours, and the "circle" is
a longer list of the heaviest part's.
"""
LENIENCY = 1.44
"""This is added to the log odds. More finds more senses, and splits more words that have one."""

_FEWEST_NEIGHBOURS = 3
"""The fewest neighbours that a part needs to be a sense."""
_LEAST_WEIGHT_RATIO = 0.25
"""The least weight of a further sense, as a share of the heaviest part's."""
_FUNCTION_WORDS = 250
"""At most this many of the most frequent reference words are taken for function words."""
_SMALL_VOCABULARY = 2_000
"""With fewer reference words than this, none is taken for a function word."""
_MOST_DEVIATIONS = 5
"""A standardised feature is clipped to this many standard deviations."""
_TREND_START = 300
"""Too few words are more frequent than this rank to show a trend with frequency."""
_COMMON_SHARE = 0.15
"""Beyond this share of the most frequent words, the log odds of a further sense are lowered."""


def plausible(found: Candidates) -> Mask:
    """Mark the parts of each word that may be a further sense, shape (words, parts).

    Such a part and the word's heaviest must both have enough neighbours, which are not mostly
    function words. It must also weigh enough beside the heaviest, which is itself never marked.
    """
    parts, reference_rows = found.parts, found.rows[found.is_reference]
    # A part whose neighbours are mostly function words is a habit of grammar, and no meaning.
    function_words = reference_rows[: min(len(reference_rows) // 25, _FUNCTION_WORDS)]
    grammatical = np.isin(parts.neighbours, function_words).mean(axis=2) >= 0.5
    grammatical &= len(reference_rows) >= _SMALL_VOCABULARY
    named = (parts.neighbours[..., _FEWEST_NEIGHBOURS - 1] != NO_WORD) & ~grammatical
    mask = named & named[:, :1] & (parts.weights >= _LEAST_WEIGHT_RATIO * parts.weights[:, :1])
    mask[:, 0] = False
    return mask


def evidence(found: Candidates) -> Columns:
    """Return the logistic model's inputs by the names in `WEIGHTS`, each of shape (words, parts).

    They are the parts' standardised features, each part's greatest cosine with a heavier one, and a
    constant.
    """
    return {
        **{name: _standardised(v, found.is_reference) for name, v in found.parts.features.items()},
        "link": most_of_heavier(found.parts.links),
        "constant": np.ones(found.parts.weights.shape),
    }


def log_odds(found: Candidates) -> Floats:
    """Compute the log odds that each part of each word is a further sense, shape (words, parts).

    A part is kept as a sense where they are above zero. They are at most −3 for one that is not
    `plausible`.
    """
    columns = evidence(found)
    total = np.sum([weight * columns[name] for name, weight in WEIGHTS.items()], axis=0)
    total += LENIENCY - _rarity_penalty(len(found.rows))[:, None]
    return np.where(plausible(found), total, np.minimum(total, 0) - 3)


def ambiguity(odds: Floats, words: Sequence[str]) -> Floats:
    """Score each word's ambiguity from the log odds of its candidate senses.

    The score is the best log odds among the parts other than the heaviest. If positive, it is
    shrunk for rare words and initials, but stays positive. Those are often ambiguous, but are not
    what a reader of the list looks for.

    Args:
        odds: The result of `log_odds`, shape (words, parts).
        words: The words, most frequent first.

    Returns:
        Each word's score as log odds, shape (words,).
    """
    best = odds[:, 1:].max(axis=1)
    initials = np.array([len(word) <= 2 and word.lower() != word.upper() for word in words])
    damped = best / (1 + _rarity_penalty(len(words)) + 2 * initials)
    return np.where(best > 0, np.maximum(damped, 0.01), best)


def _rarity_penalty(words: int) -> Floats:
    """Return how much to lower the log odds at each rank of frequency, shape (words,).

    The penalty is 0 for common words, and then grows with the logarithm of the rank. Rarer words
    have fewer meanings (Zipf 1945), which planted homonyms cannot show.
    """
    return np.log(np.maximum(np.arange(words) / max(_COMMON_SHARE * words, _TREND_START), 1))


def _standardised(values: Floats, is_reference: Mask) -> Floats:
    """Standardise a feature against the second parts of equally frequent reference words.

    Cosines differ in scale from model to model, and from frequent words to rare ones. So the mean
    and the spread are both fitted as trends in the logarithm of the rank.

    Args:
        values: The feature, with the most frequent word first, shape (words, parts).
        is_reference: Which of the words are reference words, shape (words,).

    Returns:
        Clipped standard scores of the same shape. A value that is undefined counts as typical, 0.
    """
    known = np.flatnonzero(is_reference & np.isfinite(values[:, 1]))
    if not len(known):
        return np.zeros_like(values)
    ranks = np.clip(np.arange(len(values)), _TREND_START, max(known[-1], _TREND_START))
    powers = np.vander(np.log(ranks / _TREND_START), 3)
    emphasis = ranks[known] ** -0.5  # Each doubling of the rank counts the same.

    def trend(observed: Floats, terms: Floats) -> Floats:
        """Fit `observed` (words,) to `terms` (words, t) by weighted least squares.

        Only the reference words count in the fit. The result is the fitted value of every word,
        shape (words, 1).
        """
        fitted = np.linalg.lstsq(terms[known] * emphasis[:, None], observed[known] * emphasis)[0]
        return (terms @ fitted)[:, None]

    deviations = values - trend(values[:, 1], powers)
    sizes = np.abs(deviations[:, 1])
    typical = np.maximum(trend(sizes, powers[:, 1:]), max(sizes[known].mean() / 2, 1e-3))
    scores = np.nan_to_num(deviations / (np.sqrt(np.pi / 2) * typical))
    return np.clip(scores, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
