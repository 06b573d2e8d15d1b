"""Which parts of a word are senses: a logistic model, fitted on planted homonyms and frozen."""

import numpy as np

from polyseme_services.polysemy.measurements import Columns
from polyseme_services.polysemy.senses.candidates import Parts
from polyseme_services.polysemy.senses.space import NO_WORD
from polyseme_services.runtime.arrays import Floats, Mask

# As scripts/fit_sense_weights.py prints them.
WEIGHTS = {
    "excess": 1.4,
    "constant": -2.0,
}

_FEWEST_PEERS = 3
_LEAST_BALANCE = 0.25
_MOST_DEVIATIONS = 5
_HEAD = 0.02  # The share of the vocabulary that is more frequent than nearly all planted words.


def plausible(parts: Parts) -> Mask:
    """The parts that may be a further sense, beside the heaviest."""
    named = parts.peers[..., _FEWEST_PEERS - 1] != NO_WORD
    mask = named & named[:, :1] & (parts.figures["balance"] >= _LEAST_BALANCE)
    mask[:, 0] = False
    return mask


def evidence(parts: Parts) -> Columns:
    """For the parts of all of a model's words, most frequent word first.

    Cosines differ in scale from model to model, and from frequent words to rare ones. So most
    figures are given in standard deviations from those of equally frequent words' second parts.
    """
    words, places = parts.weights.shape
    log_rank = np.log(np.maximum(np.arange(words) / words, _HEAD))
    figures = dict(parts.figures)
    figures["excess"] = figures["excess"] * (parts.weights > 0)
    return {
        **{name: _standardised(values, log_rank) for name, values in figures.items()},
        "link": figures["link"],
        "place": np.broadcast_to(np.arange(places, dtype=float), (words, places)),
        "rank": np.broadcast_to(log_rank[:, None], (words, places)),
        "constant": np.ones((words, places)),
    }


def log_odds(parts: Parts) -> Floats:
    """That each part is a further sense. It is kept where they are above zero."""
    columns = evidence(parts)
    total = np.sum([weight * columns[name] for name, weight in WEIGHTS.items()], axis=0)
    return np.where(plausible(parts), total, np.minimum(total, 0) - 3)


def _standardised(values: Floats, log_rank: Floats) -> Floats:
    """A value that is undefined counts as typical."""
    known = np.isfinite(values[:, 1])
    if not known.any():
        return np.zeros_like(values)
    line = np.column_stack([log_rank, np.ones(len(log_rank))])
    deviations = values - (line @ np.linalg.lstsq(line[known], values[known, 1])[0])[:, None]
    scores = np.nan_to_num(deviations / max(deviations[known, 1].std(), 1e-3))
    return np.clip(scores, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
