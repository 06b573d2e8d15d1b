"""This module tells which of the new senses each sense of the earlier revision has become."""

from collections.abc import Iterator

import numpy as np

from polyseme_services.senses.inventory.entries import VECTORS, Entry
from polyseme_services.senses.inventory.revisions import Matches
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.vectors import naming_rows, split_into_senses
from polyseme_services.vectors.centred import unit
from scripts.inventory.counting import assign
from scripts.inventory.embedding import SampleVectors, Vectors
from scripts.inventory.grouping import Group
from scripts.inventory.meanings import Meanings

_SAME_MEANING = 0.9
"""One of several senses from word vectors keeps its id if the share of its uses that a new sense
takes, and the cosine between the two, add up to this."""

Match = tuple[float, Group | None]


def match_senses(
    earlier: Inventory,
    groups: dict[str, list[Group]],
    meanings: Meanings,
    sampled: SampleVectors,
    vectors: Vectors,
) -> Matches:
    """Match senses with definitions by those, and senses from word vectors by their uses."""
    pairs = []
    for lemma in earlier.ambiguities:
        entry = earlier.entry(lemma)
        if entry.senses[0].origin == VECTORS:
            found = _by_uses(entry, earlier, groups, meanings, sampled, vectors)
        else:
            found = _by_definition(entry, groups.get(lemma, []), meanings)
        for sense, (score, group) in zip(entry.senses, found, strict=True):
            pairs.append(
                (
                    score,
                    entry.id_of(sense),
                    f"{group.fine[0].lemma}#{group.number}" if group else "",
                )
            )
    return {old: new for _, old, new in sorted(pairs, reverse=True)}


def _by_definition(entry: Entry, groups: list[Group], meanings: Meanings) -> Iterator[Match]:
    """Yield the group that now holds each sense's first fine sense."""
    holders = {
        one.listed.key if one.listed else meanings.glosses[one.concept].definition: group
        for group in groups
        for one in group.fine
    }
    for sense in entry.senses:
        yield sense.weight, holders.get(sense.fine[0].key or sense.fine[0].gloss.definition)


def _by_uses(
    entry: Entry,
    earlier: Inventory,
    groups: dict[str, list[Group]],
    meanings: Meanings,
    sampled: SampleVectors,
    vectors: Vectors,
) -> Iterator[Match]:
    """Yield the group that takes most of each sense's uses, and lies near its naming words."""
    fine = meanings.of_form(entry.lemma)
    found = [
        group
        for lemma in meanings.forms[entry.lemma]
        for group in groups[lemma]
        if set(group.fine) & set(fine)
    ]
    members = np.array([[one in group.fine for group in found] for one in fine])
    names, row = (
        naming_rows(earlier.model, entry.senses),
        earlier.model.vocabulary.rows[entry.lemma],
    )
    priors = np.array([one.prior for one in fine])
    topics = unit((members.T * priors) @ vectors.topic[[one.concept for one in fine]])
    scores = unit(earlier.space.directions(names).sum(axis=1)) @ topics.T
    taken = np.tile(priors @ members / priors.sum(), (len(names), 1))
    if entry.lemma in sampled and len(found) > 1:
        uses = sampled[entry.lemma]
        [directions] = split_into_senses(earlier.space, np.array([row]), names[None])
        fits = uses.vectors.topic @ directions.T
        weights = (fits == fits.max(axis=1, keepdims=True)) * fits.clip(0) ** 2 / 10
        taken += weights.T @ assign(uses, fine, vectors)[0] @ members
    scores += taken / taken.sum(axis=1, keepdims=True)
    for best, score in zip(
        scores.argmax(axis=1).tolist(), scores.max(axis=1).tolist(), strict=True
    ):
        yield score, found[best] if score >= _SAME_MEANING or len(names) == 1 else None
