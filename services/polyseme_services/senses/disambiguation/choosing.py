"""The probabilities of a word's senses in a context, and whether they decide anything."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask


class Options(NamedTuple):
    """The fine senses among which some uses must choose, those of one use after another's."""

    counts: Ints
    """How many each use has, which is at least one."""
    support: Floats
    """How well each fits its use's context, in log odds."""
    priors: Floats
    """What speaks for each apart from that, in log odds."""
    opens: Mask
    """Whether each is the first of its sense. A sense's fine senses follow each other."""
    is_rare: Mask | None = None
    """Whether each is of a rare sense. If this is None, none is."""


class Choices(NamedTuple):
    """What was chosen for some uses, with one entry for each."""

    places: Ints
    """The place among the use's options of the best fine sense in its most probable sense."""
    chances: Floats
    """The probability of that sense, if one of the options is right."""
    fits: Floats
    """The support for that fine sense."""
    margins: Floats
    """How far the highest support is above the next, which is infinite if there is no other."""
    is_rare: Mask
    """Whether the sense is a rare one."""


class Judge(Protocol):
    """A rule for how far choices can be trusted."""

    def __call__(self, choices: Choices) -> tuple[Floats, Mask]:
        """Return the probability that each choice is right, and whether it counts as decided."""


@dataclass(frozen=True)
class ByMargin:
    """Judges senses that were found in word vectors, for which a fit has no scale of its own."""

    decisive: float
    """A context that favours no sense by this much, in log odds, decides nothing."""

    def __call__(self, choices: Choices) -> tuple[Floats, Mask]:
        """Return each choice's chance among the options, and whether its margin is decisive."""
        return choices.chances, choices.margins >= self.decisive


@dataclass(frozen=True)
class ByFit:
    """Judges senses that have definitions, and allows that none of them is the right one.

    The log odds that the right sense is among the options rise in a straight line with the best
    one's fit. So even a word's only sense is doubted where it does not fit.
    """

    slope: float
    even_fit: float
    """At this fit, the right sense is as likely to be missing as not."""
    least_fit: float
    """A choice that fits worse than this is undecided."""
    least_chance: float
    """A choice with a lower probability among the options than this is undecided."""
    rarity: float
    """A rare sense has to fit better by this much than a main one."""
    power: float = 1
    """The probability among the options is raised to this power, to make it less sure."""

    def __call__(self, choices: Choices) -> tuple[Floats, Mask]:
        """Return the probability that each choice is right, and whether it counts as decided."""
        fits = choices.fits - self.rarity * choices.is_rare
        confidences = choices.chances**self.power / (
            1 + np.exp(self.slope * (self.even_fit - fits))
        )
        return confidences, (fits >= self.least_fit) & (choices.chances >= self.least_chance)


def choose(options: Options) -> Choices:
    """Choose for each use the sense whose fine senses are the most probable together.

    The probabilities are the softmax of support plus prior.
    """
    counts, support, priors, opens, is_rare = options
    firsts, scores = counts.cumsum() - counts, support + priors
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(counts))
    senses = opens.cumsum() - 1
    of_sense = np.bincount(senses, odds)[senses]
    is_chosen = senses == senses[_argmax(of_sense, firsts, counts)].repeat(counts)
    best = _argmax(odds * is_chosen, firsts, counts)
    highest, others = _argmax(support, firsts, counts), support.copy()
    others[highest] = -np.inf
    margins = support[highest] - np.maximum.reduceat(others, firsts)
    chances = of_sense[best] / np.add.reduceat(odds, firsts)
    is_rare = np.zeros(len(best), bool) if is_rare is None else is_rare[best]
    return Choices(best - firsts, chances, support[best], margins, is_rare)


def behind_best(values: Floats, is_rival: Mask, counts: Ints) -> Floats:
    """Return each rival's value less the highest among its use's rivals, and 0 for the others."""
    best = np.maximum.reduceat(np.where(is_rival, values, -np.inf), counts.cumsum() - counts)
    return np.where(is_rival, values - best.repeat(counts), 0)


def _argmax(values: Floats, firsts: Ints, counts: Ints) -> Ints:
    """Return the index of the first highest value in each of the runs that start at `firsts`."""
    highest = np.flatnonzero(values == np.maximum.reduceat(values, firsts).repeat(counts))
    return highest[highest.searchsorted(firsts)]
