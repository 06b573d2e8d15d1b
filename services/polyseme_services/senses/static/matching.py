"""Telling which of a model's senses are those that it had before it was built again."""

import numpy as np

from polyseme_services.senses.inventory.entries import Entry
from polyseme_services.senses.inventory.revisions import Matches
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.vectors import naming_rows
from polyseme_services.vectors.centred import CentredVectors, unit
from polyseme_services.vectors.model import Model

_SAME_MEANING = 0.5
"""Two senses of a word are one meaning if the means of their naming words have this cosine."""


def match_senses(
    earlier: Inventory, entries: list[Entry], model: Model, space: CentredVectors
) -> Matches:
    """Match each earlier sense to the new one of its word whose naming words lie nearest.

    Both sets of words are looked up in the new `model`, whose centred vectors are `space`.
    """
    new, pairs = {entry.lemma: entry for entry in entries}, []
    for lemma in earlier.ambiguities:
        old = earlier.entry(lemma)
        assert old
        if not (now := new.get(lemma)):
            pairs += [(0.0, old.id_of(sense), "") for sense in old.senses]
            continue
        means = unit(space.directions(naming_rows(model, [*old.senses, *now.senses])).sum(axis=1))
        cosines = means[: len(old.senses)] @ means[len(old.senses) :].T
        for sense, nearest, cosine in zip(
            old.senses, cosines.argmax(1), np.max(cosines, 1), strict=True
        ):
            target = now.id_of(now.senses[nearest]) if cosine >= _SAME_MEANING else ""
            pairs.append((float(cosine), old.id_of(sense), target))
    return {old: target for _, old, target in sorted(pairs, reverse=True)}
