"""Carrying an edited lemma over into an inventory whose senses were found anew.

The senses stay as the user left them, and the new sample of uses is shared out among them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.inventory.balancing import balanced, mass
from polyseme_services.senses.inventory.entries import (
    DEFINING_USES,
    NOT_STORED,
    VECTORS,
    Entry,
    Example,
    FineSense,
    Sense,
)
from polyseme_services.senses.inventory.matching import FEWEST_SHARED, Matcher
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.uses import UseFile
from polyseme_services.vectors.centred import unit

_REMOVED = 0
"""Stands for the number of the sense of a use that an edit has left without one."""
_PURE = 0.9
"""A new group is one old sense if that has this share of the sentences that both samples have."""


def carried_over(
    lemma: str, earlier: Inventory, new: Entry | None, uses: UseFile, matcher: Matcher
) -> Entry:
    """Return an edited lemma's entry for the next revision. It keeps its senses' numbers.

    A sentence that was in the earlier sample keeps its sense, and any other follows its group. A
    group that is like none of the senses is a new meaning, and is added.
    """
    old = earlier.entry(lemma) or Entry(lemma, 0, [])
    sampled = uses.sentences(lemma) if new and old.senses else []
    kept = {sense.number: earlier.examples(lemma, sense) for sense in old.senses}
    owners = {example.text: _REMOVED for example in earlier.uses.sentences(lemma)}
    owners |= {example.text: number for number, examples in kept.items() for example in examples}
    places, groups = defaultdict[int, list[int]](list), defaultdict[int, list[Sense]](list)
    added, unused = [], count(max(kept, default=0) + 100_000)  # These are provisional.
    for group in new.senses if new and sampled else ():
        known = {at: owners[sampled[at].text] for at in group.uses if sampled[at].text in owners}
        [(_, alike)] = matcher.nearest([group], old.senses)
        if len(known) < FEWEST_SHARED and not alike:
            others = [at for at in group.uses if at not in known]
            added.append(group._replace(number=next(unused), uses=others))
            for at, number in known.items():
                places[number].append(at)
            continue
        votes = Counter([alike.number] if alike and len(known) < FEWEST_SHARED else known.values())
        [(commonest, times)] = votes.most_common(1)
        chosen = [commonest] * len(group.uses)
        if times >= _PURE * votes.total():
            groups[commonest].append(group)
        else:
            chosen = _nearest(uses.vectors(lemma), known, group.uses)
        for at, number in zip(group.uses, chosen, strict=True):
            places[known.get(at, number)].append(at)
    senses = []
    for sense in old.senses:
        own = [sampled[at] for at in places[sense.number]]
        fine = _fine_senses(sense, groups[sense.number], own or kept[sense.number])
        shown = () if own else sense.examples
        senses.append(sense._replace(fine=fine, uses=places[sense.number], examples=shown))
    return balanced(old, senses + added, sampled)


def _nearest(vectors: Floats, known: dict[int, int], places: Sequence[int]) -> list[int]:
    """Give the uses at `places` the sense whose `known` uses' mean is the nearest."""
    numbers = sorted(set(known.values()))
    means = [vectors[[at for at in known if known[at] == n]].mean(axis=0) for n in numbers]
    return [numbers[n] for n in (vectors[list(places)] @ unit(np.array(means)).T).argmax(axis=1)]


def _fine_senses(
    sense: Sense, groups: Sequence[Sense], examples: Sequence[Example]
) -> list[FineSense]:
    """Return a sense's fine senses, without any row of the earlier revision's vectors.

    The vectors of the new `groups` that it takes in replace those. If there are no such groups,
    its vector is derived from its `examples` instead.
    """
    if sense.origin == VECTORS and not groups:
        return list(sense.fine)
    first, by_hand = sense.fine[0], [fine for fine in sense.fine if fine.is_by_hand]
    found = [fine for fine in sense.fine if not fine.is_by_hand]
    like = found[0] if found else first._replace(examples=None)
    prior = mass(sense) / len(sense.fine)
    if groups:
        found = [like._replace(vector=group.fine[0].vector, prior=prior) for group in groups]
    else:
        defining = list(examples[:DEFINING_USES])
        found = [fine._replace(vector=NOT_STORED, examples=defining) for fine in found]
    return by_hand + found if first.is_by_hand else found + by_hand
