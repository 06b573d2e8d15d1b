"""Which parts of a word are senses: a logistic model, fitted on planted homonyms and frozen."""

from collections.abc import Sequence

import numpy as np

from polyseme_services.runtime.arrays import Floats, Mask
from polyseme_services.senses.static.candidates import Candidates
from polyseme_services.senses.static.features import most_of_heavier
from polyseme_services.topology.measurements import Columns
from polyseme_services.vectors.centred import NO_WORD

# As scripts/fit_sense_weights.py prints them.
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
LENIENCY = 1.44
"""Added to the log odds. More finds more senses, and splits more words that have only one."""

_FEWEST_NEIGHBOURS = 3
_LEAST_BALANCE = 0.25
_FUNCTION_WORDS, _SMALL_VOCABULARY = 250, 2_000
_MOST_DEVIATIONS = 5
_HEAD = 300  # Too few words are more frequent than these to show a trend.
_COMMON_SHARE = 0.15


def plausible(found: Candidates) -> Mask:
    """The parts that may be a further sense, beside the heaviest."""
    parts, reference_rows = found.parts, found.rows[found.is_reference]
    # A part whose peers are mostly function words is a habit of grammar, and no meaning.
    function_words = reference_rows[: min(len(reference_rows) // 25, _FUNCTION_WORDS)]
    grammatical = np.isin(parts.neighbours, function_words).mean(axis=2) >= 0.5
    grammatical &= len(reference_rows) >= _SMALL_VOCABULARY
    named = (parts.neighbours[..., _FEWEST_NEIGHBOURS - 1] != NO_WORD) & ~grammatical
    mask = named & named[:, :1] & (parts.weights >= _LEAST_BALANCE * parts.weights[:, :1])
    mask[:, 0] = False
    return mask


def evidence(found: Candidates) -> Columns:
    """A value for each part of each word."""
    return {
        **{name: _standardised(v, found.is_reference) for name, v in found.parts.features.items()},
        "link": most_of_heavier(found.parts.links),
        "constant": np.ones(found.parts.weights.shape),
    }


def log_odds(found: Candidates) -> Floats:
    """That each part is a further sense. It is kept where they are above zero."""
    columns = evidence(found)
    total = np.sum([weight * columns[name] for name, weight in WEIGHTS.items()], axis=0)
    total += LENIENCY - _rarity(len(found.rows))[:, None]
    return np.where(plausible(found), total, np.minimum(total, 0) - 3)


def ambiguity(odds: Floats, words: Sequence[str]) -> Floats:
    """Each word's, from its parts' `log_odds`, and with the sign of the best of those.

    Rare words and initials are often ambiguous, but are not what a reader of the list looks for.
    """
    best = odds[:, 1:].max(axis=1)
    initials = np.array([len(word) <= 2 and word.lower() != word.upper() for word in words])
    damped = best / (1 + _rarity(len(words)) + 2 * initials)
    return np.where(best > 0, np.maximum(damped, 0.01), best)


def _rarity(words: int) -> Floats:
    """Rarer words have fewer meanings (Zipf 1945), which planted homonyms cannot show."""
    return np.log(np.maximum(np.arange(words) / max(_COMMON_SHARE * words, _HEAD), 1))


def _standardised(values: Floats, is_reference: Mask) -> Floats:
    """In standard deviations from the second parts of equally frequent anchors.

    Cosines differ in scale from model to model, and from frequent words to rare ones. A value that
    is undefined counts as typical.
    """
    known = np.flatnonzero(is_reference & np.isfinite(values[:, 1]))
    if not len(known):
        return np.zeros_like(values)
    ranks = np.clip(np.arange(len(values)), _HEAD, max(known[-1], _HEAD))
    powers = np.vander(np.log(ranks / _HEAD), 3)
    emphasis = ranks[known] ** -0.5  # Each doubling of the rank counts the same.

    def trend(observed: Floats, terms: Floats) -> Floats:
        fitted = np.linalg.lstsq(terms[known] * emphasis[:, None], observed[known] * emphasis)[0]
        return (terms @ fitted)[:, None]

    deviations = values - trend(values[:, 1], powers)
    sizes = np.abs(deviations[:, 1])
    typical = np.maximum(trend(sizes, powers[:, 1:]), max(sizes[known].mean() / 2, 1e-3))
    scores = np.nan_to_num(deviations / (np.sqrt(np.pi / 2) * typical))
    return np.clip(scores, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
