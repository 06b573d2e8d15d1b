"""Comparing the uses of a word in two texts, such as two fields or two periods.

The shift is the geometric mean of two measures (Giulianelli et al. 2020). One is the mean distance
between a use in one text and a use in the other. The other is the Jensen–Shannon distance between
the shares that the texts give to the word's meanings, which is zero if nothing has changed.
"""

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.special import softmax

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.comparison.sides import FEWEST_LISTED, Side, Uses, compared_sense
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.induction.grouping import gaps, ward_groups
from polyseme_services.senses.induction.linking import starter_dictionary
from polyseme_services.senses.inventory.describing import Fields
from polyseme_services.senses.inventory.entries import SHOWN_EXAMPLES
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.centred import unit

_MOST_GROUPS = 8
_USES_IN_GROUP = 12
_TOPIC_WEIGHT = 0.7
_UNRELATED = {"en": 0.7}
"""About the mean distance between uses of two unrelated meanings. In other languages, it is 1."""
_ONE_MEANING = 0.16
"""Two texts' senses are one if the gap between them is under this share of that distance."""
_BLUR = 0.12
"""Groups are blurred over this share of it. That and the measures were chosen on SemCor."""


class TwoTexts:
    """A `Comparer` with the senses that were found in another text."""

    def __init__(self, other: Inventory) -> None:
        self._other, language = other, other.model.manifest["language"]
        self._unrelated, self._grammar = _UNRELATED.get(language, 1), grammar_words(language)
        self._dictionary = starter_dictionary() if language == "en" else None

    def shift(self, uses: Uses) -> float | None:
        """Return the shift from 0 to 1, or None if the other text lacks the lemma."""
        if not (others := self._uses(uses)):
            return None
        meanings = np.vstack([uses.meanings, others.meanings])
        topics = np.vstack([uses.topics, others.topics])
        known, ways = self._dictionary, []
        if known and (fits := known.fits(uses.entry.lemma, meanings, topics)):
            ways.append(fits.chances)
        meanings = known.without_parts(meanings) if known else meanings
        ways.append(self._soft_groups(meanings, topics))
        cut = [len(uses.labels)]
        ours, theirs = (side.mean(axis=0) for side in np.split(meanings, cut))
        shares = ([side.mean(axis=0) for side in np.split(way, cut)] for way in ways)
        with np.errstate(invalid="ignore"):  # Rounding can put equal shares below zero.
            unlike = np.nan_to_num([jensenshannon(*pair, base=2) for pair in shares]).mean()
        return float(np.sqrt(np.clip((1 - ours @ theirs) / self._unrelated, 0, 1) * unlike))

    def is_listed(self, uses: Uses) -> bool:
        """Tell whether the lemma is a word with a meaning, of which both texts have enough uses."""
        lemma, others = uses.entry.lemma, self._other.entry(uses.entry.lemma)
        counts = len(uses.labels), sum(len(one.uses) for one in others.senses) if others else 0
        is_word = len(lemma.encode()) > 1 and lemma[0].isalpha() and lemma not in self._grammar
        return is_word and min(counts) >= FEWEST_LISTED

    def senses(self, uses: Uses) -> list[Fields]:
        """Share the other text's uses out among the senses, and add the senses that are left."""
        others = self._uses(uses)
        assert others
        given, sentences = (
            self._own_senses(uses, others),
            self._other.uses.sentences(others.entry.lemma),
        )
        found = []
        for label, (sense, share) in enumerate(zip(uses.entry.senses, uses.shares, strict=True)):
            other, definition = Side(), ""
            if (is_its := given == label).any():
                theirs = others.entry.senses[int(np.bincount(others.labels[is_its]).argmax())]
                examples = [sentences[at] for at in others.places[is_its][:SHOWN_EXAMPLES]]
                other = Side(others.entry.id_of(theirs), is_its.mean(), examples)
                definition = theirs.meaning * bool(is_its.sum() == len(theirs.uses))
            found.append(
                compared_sense(sense, Side.of(uses.entry, sense, share), other, definition)
            )
        for label in np.unique(others.labels[given < 0]).tolist():
            sense = others.entry.senses[label]
            found.append(
                compared_sense(sense, Side(), Side.of(others.entry, sense, others.shares[label]))
            )
        return found

    def _soft_groups(self, meanings: Floats, topics: Floats) -> Floats:
        """Group some uses, and return each one's share in each group, shape (uses, groups).

        Groups that differ only in topic or in style pass their uses on to each other.
        """
        points = np.hstack([meanings, _TOPIC_WEIGHT * topics])
        count = int(np.clip(len(points) // _USES_IN_GROUP, 2, _MOST_GROUPS))
        groups = ward_groups(points @ points.T, count)
        apart = gaps(meanings @ meanings.T, groups) / (_BLUR * self._unrelated)
        return softmax(-apart, axis=1)[groups]

    def _uses(self, uses: Uses) -> Uses | None:
        """Return the other text's uses of a lemma, which it may list under another form."""
        readings = self._other.readings(uses.entry.lemma)
        return Uses.of(self._other, readings[0].lemma) if readings else None

    def _own_senses(self, uses: Uses, others: Uses) -> Ints:
        """Give each of the other text's uses the label of one of our senses, or −1 for none.

        A sense of theirs goes to the nearest of ours. It may hold several meanings, so any of ours
        that is near it and gets no other takes its own part of the uses.
        """
        ours, own = np.unique(uses.labels, return_inverse=True)
        theirs = np.unique(others.labels, return_inverse=True)[1]
        points = np.vstack([uses.meanings, others.meanings])
        table = gaps(points @ points.T, np.append(own, theirs + len(ours)))[
            len(ours) :, : len(ours)
        ]
        is_near = table < _ONE_MEANING * self._unrelated
        is_nearest = is_near & (table == table.min(axis=1, keepdims=True))
        may_take = (is_nearest | is_near & ~is_nearest.any(axis=0))[theirs]
        means = unit(np.eye(len(ours))[own].T @ _joined(uses))
        best = np.where(may_take, _joined(others) @ means.T, -np.inf).argmax(axis=1)
        return np.where(may_take.any(axis=1), ours[best], -1)


def _joined(uses: Uses) -> Floats:
    """Return the uses' meanings beside their topics."""
    return np.hstack([uses.meanings, _TOPIC_WEIGHT * uses.topics])
