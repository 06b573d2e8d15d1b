"""This module counts each sense's clear uses, and decides which senses a reader would expect."""

from collections import Counter, defaultdict

import numpy as np

from polyseme_services.runtime.arrays import Floats
from scripts.inventory.counting import assign
from scripts.inventory.embedding import SampleVectors, Vectors
from scripts.inventory.grouping import Group
from scripts.inventory.lexicon import CONCRETE, Lexicon
from scripts.inventory.meanings import Meanings

_CLEAR = 0.6
"""A use is clearly of a sense if it has that one with this probability."""
_EXAMPLE_CANDIDATES = 4

_RELATEDNESS = (0.15, 0.55)
_LEAST_SHARES = (0.013, 0.15)
"""A main sense needs the first share if it is unrelated to the heavier ones, and the second if it
is closely related, by the two values of `_RELATEDNESS`."""
_TANGIBLE = 0.38
"""Readers tell things apart more readily than notions, so a thing needs this part of that share."""
_LEAST_SHARE_OF_NAME = 0.12
_LEAST_SHARE_OF_PERSON = 0.7
_LEAST_SHARE_AMONG_NAMES = 0.06
"""This is enough where a word is nothing but a name."""
_KNOWN = 0.007
"""Each sign that a sense is plainly known counts as this share of the uses."""
_LITTLE_EVIDENCE = 10
_MOST_MAIN = 8


def count_clear_uses(
    groups: dict[str, list[Group]], meanings: Meanings, sampled: SampleVectors, vectors: Vectors
) -> dict[str, Counter[str]]:
    """Give each group its counts and examples. Return how often each form was each lemma's."""
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    group_of = {
        one: group for of_lemma in groups.values() for group in of_lemma for one in group.fine
    }
    for uses in sampled:
        if not (fine := [one for one in meanings.of_form(uses.form) if one in group_of]):
            continue
        chances, is_covered = assign(uses, fine, vectors)
        found = list(dict.fromkeys(map(group_of.__getitem__, fine)))
        chances = chances @ np.array([[group_of[one] is group for group in found] for one in fine])
        best, merits = chances.argmax(axis=1), chances.max(axis=1) * is_covered
        for place in set(best.tolist()):
            group, is_own = found[place], best == place
            readings[uses.form][group.fine[0].lemma] += float(uses.weight @ is_own)
            clear = np.flatnonzero(is_own & (merits > _CLEAR))
            group.seen, group.sampled = (
                group.seen + float(uses.weight[clear].sum()),
                group.sampled + len(clear),
            )
            shown = clear[np.argsort(-merits[clear])[:_EXAMPLE_CANDIDATES]]
            group.examples += zip(merits[shown].tolist(), uses.numbers[shown].tolist(), strict=True)
    return readings


def choose_main(groups: list[Group], relatedness: Floats, lexicon: Lexicon) -> float:
    """Mark the main senses among a lemma's groups, and return its ambiguity from 0 to 1.

    A sense is main if its share is large enough, and the less related it is to the heavier main
    senses, the less is enough. Ambiguity is in the upper half just if several are main. Within
    either half it grows with the widest gap between senses, and with the use of both sides.
    """
    shares, main = _shares(groups, lexicon), list[int]()
    precedence = shares * [1.5 if group.fine[0].part == "NOUN" else 1 for group in groups]
    for at in np.argsort(-precedence, kind="stable").tolist():
        nearest = max((relatedness[at, other] for other in main), default=0)
        least = np.exp(np.interp(nearest, _RELATEDNESS, np.log(_LEAST_SHARES)))
        if _is_tangible(groups[at], lexicon):
            least *= _TANGIBLE
        elif not _is_common(groups[at]):
            of_name = (
                _LEAST_SHARE_OF_PERSON if _is_person(groups[at], lexicon) else _LEAST_SHARE_OF_NAME
            )
            least = (
                max(least, of_name) if any(map(_is_common, groups)) else _LEAST_SHARE_AMONG_NAMES
            )
        if shares[at] >= least and len(main) < _MOST_MAIN:
            main.append(at)
    for at in main or [int(shares.argmax())]:
        groups[at].is_main = True
    return round(0.5 * (len(main) > 1) + 0.01 + 0.48 * _homonymy(relatedness, shares), 4)


def _shares(groups: list[Group], lexicon: Lexicon) -> Floats:
    """Return the greater of each sense's shares in the two corpora, plus a little if it is known.

    An ordinary sense's share is among the ordinary senses, however often the word is a name.
    """
    is_common = np.array(list(map(_is_common, groups)))
    seen = np.array([group.seen * (group.sampled > 1) for group in groups])
    tagged = np.array([sum(one.tagged for one in group.fine) for group in groups])
    sampled = np.array([group.sampled for group in groups])
    totals, evidence = (np.where(is_common, one @ is_common, one.sum()) for one in (seen, sampled))
    of_wikipedia = seen / np.maximum(totals, 1) * evidence / (evidence + _LITTLE_EVIDENCE / 2)
    of_semcor = np.maximum(tagged - 1, 0) / (tagged.sum() + _LITTLE_EVIDENCE)
    doubt = _LITTLE_EVIDENCE / (_LITTLE_EVIDENCE + sampled.sum() + tagged.sum())
    priors = np.array([group.prior for group in groups])
    signs = np.array([_signs_of_being_known(group, lexicon) for group in groups])
    return np.maximum(of_wikipedia, of_semcor) + doubt * priors / 2 + _KNOWN * signs


def _signs_of_being_known(group: Group, lexicon: Lexicon) -> int:
    """Count the signs: WordNet lists it first, derives words from it, and has kinds of it."""
    listed = [one.listed for one in group.fine if one.listed and not one.is_name]
    has_kinds = any(one.synset in lexicon.hypernyms for one in listed)
    return any(one.rank == 0 for one in listed) + any(one.related for one in listed) + has_kinds


def _homonymy(relatedness: Floats, shares: Floats) -> float:
    """Return from 0 to 1 how wide a gap parts a sense from all heavier ones, weighted by use."""
    order = np.argsort(-shares, kind="stable")
    gaps = [
        np.clip(1 - relatedness[at, order[:place]].max() / _RELATEDNESS[1], 0, 1)
        * min(2 * shares[at], 1) ** 0.15
        for place, at in enumerate(order.tolist())
        if place
    ]
    return float(max(gaps, default=0))


def _is_tangible(group: Group, lexicon: Lexicon) -> bool:
    lead = group.fine[0]
    return (
        bool(lead.listed)
        and not lead.is_name
        and lexicon.wordnet.synsets[lead.listed.synset].file in CONCRETE
    )


def _is_common(group: Group) -> bool:
    return not group.fine[0].is_name


def _is_person(group: Group, lexicon: Lexicon) -> bool:
    lead = group.fine[0]
    if lead.listed:
        synset = lexicon.wordnet.synsets[lead.listed.synset]
        return synset.file == "noun.person" and "instance_hypernym" in synset.links
    return lead.label == "person"
