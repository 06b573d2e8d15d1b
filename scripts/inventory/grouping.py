"""This module groups a lemma's fine senses into those that a reader would call one meaning."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from polyseme_services.runtime.arrays import Floats
from scripts.inventory.counting import assign
from scripts.inventory.embedding import SampleVectors, Vectors
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Fine, Meanings

# The weights were chosen on TWSI, on MCL-WiC's development pairs and on half of ChainNet.
_CONFUSION, _DEFINITIONS, _TUNED, _SYNONYMS, _DERIVATION = 0.35, 0.45, 0.2, 0.15, 0.05
_ONE_MEANING = 0.49
"""Senses of one part of speech merge while their closeness is above this."""
_ACROSS_PARTS = 0.57
"""A verb or an adjective joins a noun if their relatedness is above this."""
_RELATED = (0.75, 0.15, 0.1)
"""Relatedness weighs the cosines of the definitions, the tuned vectors and the topics so."""
_DERIVED_FROM_EACH_OTHER = 0.18
_NOUN_PRECEDENCE = 2
_CONFUSION_DOUBT = 2
"""With about this few uses, the glosses say more of two senses' confusion than the uses do."""


@dataclass(eq=False)
class Group:
    """This is a sense while it is being worked on. The fine sense that defines it is first."""

    fine: list[Fine]
    number: int = 0
    seen: float = 0
    """This is the number of Wikipedia's uses that clearly have it, estimated from the sample."""
    sampled: int = 0
    examples: list[tuple[float, int]] = field(default_factory=list)
    """These are the merits and the numbers of the sampled uses that show it best."""
    is_main: bool = False
    label: str = ""

    @property
    def prior(self) -> float:
        return sum(one.prior for one in self.fine)


class Grouper:
    def __init__(
        self,
        meanings: Meanings,
        lexicon: Lexicon,
        sampled: SampleVectors,
        vectors: Vectors,
        plain: Floats,
    ) -> None:
        """`plain` has the untuned model's vector of each concept's definition."""
        self._meanings, self._synsets, self._sampled = meanings, lexicon.wordnet.synsets, sampled
        self._vectors, self._plain = vectors, plain

    def groups(self, lemma: str) -> list[Group]:
        """Return a lemma's senses, the likeliest first."""
        fine = self._meanings.fine[lemma]
        places = [[at] for at in range(len(fine))]
        if len(fine) > 1:
            weights = np.sqrt([one.prior for one in fine])
            places = _merged(places, self._closeness(fine), weights, _ONE_MEANING)
            places = _merged(places, self._relatedness(fine), weights**2, _ACROSS_PARTS, fine)
        groups = [Group(sorted((fine[at] for at in one), key=_precedence)) for one in places]
        groups.sort(key=lambda group: -group.prior)
        for number, group in enumerate(groups, 1):
            group.number = number
        return groups

    def relatedness(self, groups: list[Group]) -> Floats:
        """Return the highest relatedness between the chief members of each two senses."""
        chief = [
            [one for one in group.fine if 4 * one.prior > group.fine[0].prior] for group in groups
        ]
        related = self._relatedness([one for members in chief for one in members])
        firsts = np.cumsum([0, *map(len, chief[:-1])])
        return np.maximum.reduceat(np.maximum.reduceat(related, firsts, axis=0), firsts, axis=1)

    def _relatedness(self, fine: list[Fine]) -> Floats:
        """Return how far each two senses are about one thing, whatever their parts of speech."""
        concepts, tables = [one.concept for one in fine], (self._plain, *self._vectors)
        related = sum(
            weight * one[concepts] @ one[concepts].T
            for weight, one in zip(_RELATED, tables, strict=True)
        )
        for (i, first), (j, second) in combinations(enumerate(fine), 2):
            if first.listed and second.listed:
                is_derived = second.listed.key in first.listed.related
                are_kin = not set(first.listed.related).isdisjoint(second.listed.related)
                related[[i, j], [j, i]] += (
                    _DERIVED_FROM_EACH_OTHER * is_derived + _DERIVATION * are_kin
                )
        return related

    def _closeness(self, fine: list[Fine]) -> Floats:
        """Return how hard each two senses are to tell apart, or −inf if they are never one."""
        concepts = [one.concept for one in fine]
        tuned, plain = (
            one[concepts] @ one[concepts].T for one in (self._vectors.tuned, self._plain)
        )
        overlap = _CONFUSION_DOUBT * tuned
        if (lemma := fine[0].lemma) in self._sampled:
            chances, is_covered = assign(self._sampled[lemma], fine, self._vectors)
            chances *= is_covered[:, None]
            overlap = overlap + chances.T @ chances
        confusion = overlap / np.sqrt(np.outer(overlap.diagonal(), overlap.diagonal()))
        closeness = _CONFUSION * confusion + _DEFINITIONS * plain + _TUNED * tuned
        for (i, first), (j, second) in combinations(enumerate(fine), 2):
            closeness[[i, j], [j, i]] += self._kinship(first, second)
        return closeness

    def _kinship(self, first: Fine, second: Fine) -> float:
        """Return what the dictionary adds to the closeness of two senses."""
        one, other = first.listed, second.listed
        if first.part != second.part or not (one and other):
            return -np.inf
        if one.synset == other.synset:
            return 1
        synsets = self._synsets[one.synset], self._synsets[other.synset]
        is_instance = ["instance_hypernym" in synset.links for synset in synsets]
        are_homographs = (
            "-" in one.homograph and "-" in other.homograph and one.homograph != other.homograph
        )
        if are_homographs or (any(is_instance) and synsets[0].file != synsets[1].file):
            return -np.inf
        if all(is_instance) and synsets[0].file == "noun.person":
            return -np.inf
        shares_synonym = len(set(synsets[0].words) & set(synsets[1].words)) > 1
        return _SYNONYMS * shares_synonym + _DERIVATION * (
            not set(one.related).isdisjoint(other.related)
        )


def _precedence(fine: Fine) -> float:
    """Sort the likeliest first, but a noun before its verb unless that is far likelier."""
    return -fine.prior * (_NOUN_PRECEDENCE if fine.part == "NOUN" else 1)


def _merged(
    groups: list[list[int]],
    links: Floats,
    weights: Floats,
    least: float,
    by_part: list[Fine] | None = None,
) -> list[list[int]]:
    """Merge the two most closely linked groups, until no weighted mean link is above `least`.

    With `by_part`, only the dictionary's groups that have no part of speech in common merge.
    """
    links = np.maximum(links, -100)
    while len(groups) > 1:
        members = np.zeros((len(groups), len(weights)))
        for row, group in zip(members, groups, strict=True):
            row[group] = weights[group] / weights[group].sum()
        means = members @ links @ members.T
        np.fill_diagonal(means, -np.inf)
        if by_part:
            parts = np.array(
                [
                    [one.part == other.part or not (one.listed and other.listed) for one in by_part]
                    for other in by_part
                ]
            )
            means[members @ parts @ members.T > 0] = -np.inf
        first, second = sorted(np.unravel_index(means.argmax(), means.shape))
        if means[first, second] < least:
            break
        groups[first] += groups.pop(second)
    return groups
