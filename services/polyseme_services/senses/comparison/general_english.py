"""Comparing the uses of a word in a text with the dictionary's senses of general English.

The shift is the probability that the word means something else in the text. An encoder reads a
word's usual meaning into any sentence, so the word's frequency and its neighbours count too. If the
text and the dictionary give 70% of the uses to the same senses, the shift is at most 0.3.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.comparison.sides import FEWEST_LISTED, Side, Uses, compared_sense
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.induction.linking import NOUN, Dictionary, Fits
from polyseme_services.senses.inventory.balancing import mass
from polyseme_services.senses.inventory.describing import Fields
from polyseme_services.senses.inventory.entries import Entry
from polyseme_services.senses.inventory.stored import Inventory, use_counts
from polyseme_services.text.language import general_frequencies


class Evidence(NamedTuple):
    """What tells that a word has left its usual meanings.

    Attributes:
        fit: How well the uses fit their best senses in the dictionary, on average.
        distance: The mean distance between a use and a sense that is drawn by its prior.
        keyness: The decimal logarithm of the word's frequency in the text over that at large.
        commonness: Its Zipf frequency at large. A common word has an everyday meaning to leave.
        company: The mean cosine, in general English, between it and its neighbours in the text.
    """

    fit: float
    distance: float
    keyness: float
    commonness: float
    company: float


# This is a logistic regression on 635 nouns of the PostgreSQL manual, which were model-labelled.
_WEIGHTS = Evidence(-7.8, 4.3, 2.6, 1, -6.6)
_BASE = -1.7
_LOWEST, _HIGHEST = Evidence(0.7, 0, -0.3, 2, -1), Evidence(2, 1, 1.5, 5, 1)
_USUAL_COMPANY = 0.08
_SHARED_WORDS = 4_000
_NEIGHBOURS = 25
_AS_NOUN = 0.3
"""A verb fits its senses worse than a noun, so a word is listed if it has this share of nouns."""


class GeneralEnglish:
    """A `Comparer` with a dictionary's senses."""

    def __init__(self, own: Inventory, other: Inventory) -> None:
        self._own, self._other = own, other
        self._dictionary = other.model.derived(Dictionary, other)
        counts = use_counts(own.model)
        assert counts is not None
        self._frequencies, self._at_large = counts / counts.sum(), general_frequencies("en")

    def shift(self, uses: Uses) -> float | None:
        """Return the shift from 0 to 1, or None if the dictionary lacks the lemma."""
        if not (found := self._fits(uses)):
            return None
        lemma, fits = uses.entry.lemma, found[1]
        evidence = Evidence(
            fits.fits.max(axis=1).mean(),
            1 - uses.meanings.mean(axis=0) @ self._dictionary.mean_use(fits),
            self._keyness(lemma),
            9 + np.log10(self._at_large.get(lemma) or 1e-9),
            self._company(lemma),
        )
        chance = expit(_BASE + np.clip(evidence, _LOWEST, _HIGHEST) @ np.array(_WEIGHTS))
        senses = self._side_by_side(uses, *found)
        in_common = sum(min(one["share"], one["other_share"]) for one in senses)
        return float(np.clip(1 - in_common, 0, chance))

    def is_listed(self, uses: Uses) -> bool:
        """Tell whether the lemma is a noun that the text uses often, and no rarer than is usual."""
        lemma, parts = uses.entry.lemma, self._dictionary.parts_of_speech(uses.meanings)
        is_word = len(lemma) > 2 and lemma[0].isalpha() and lemma not in grammar_words("en")
        is_frequent = len(parts) >= FEWEST_LISTED and self._keyness(lemma) > _LOWEST.keyness
        return bool(is_word and is_frequent and np.mean(parts == NOUN) > _AS_NOUN)

    def senses(self, uses: Uses) -> list[Fields]:
        """Return the fields of a `ComparedSense` message for each meaning on either side."""
        found = self._fits(uses)
        assert found
        return self._side_by_side(uses, *found)

    def _side_by_side(self, uses: Uses, entry: Entry, fits: Fits) -> list[Fields]:
        """Link each sense to the dictionary's that fits it, and add the main ones that are left."""
        shares = uses.shares
        links = {label: fits.link(np.flatnonzero(uses.labels == label)) for label in {*uses.labels}}
        linked = {label: link.sense for label, link in links.items() if link.chance > 0.5}
        theirs = [sense for sense in entry.senses if sense.is_main or sense in linked.values()]
        total, compared = sum(map(mass, theirs)), []
        for label, sense in enumerate(uses.entry.senses):
            other, definition = Side(), ""
            if alike := linked.get(label):
                # Senses of ours that the dictionary does not tell apart divide its share.
                part = shares[label] / sum(shares[one] for one in linked if linked[one] is alike)
                other, definition = Side.of(entry, alike, part * mass(alike) / total), alike.meaning
            own = Side.of(uses.entry, sense, shares[label])
            compared.append(compared_sense(sense, own, other, definition))
        return compared + [
            compared_sense(sense, Side(), Side.of(entry, sense, mass(sense) / total))
            for sense in theirs
            if sense not in linked.values()
        ]

    def _fits(self, uses: Uses) -> tuple[Entry, Fits] | None:
        """Fit the uses to the dictionary's lemma that suits them best: "calling" may be "call"."""
        found = [
            (entry, fits)
            for reading in self._other.readings(uses.entry.lemma)
            if (entry := self._other.entry(reading.lemma))
            and (fits := self._dictionary.fits(reading.lemma, uses.meanings, uses.topics))
        ]
        return max(found, key=lambda pair: pair[1].fits.max(axis=1).mean(), default=None)

    def _keyness(self, lemma: str) -> float:
        """Return the `Evidence.keyness` of a word, or 0 if either frequency is unknown."""
        row, at_large = self._own.model.vocabulary.rows.get(lemma), self._at_large.get(lemma)
        is_known = row is not None and at_large and self._frequencies[row]
        return np.log10(self._frequencies[row] / at_large) if is_known else 0

    def _company(self, lemma: str) -> float:
        """Return the `Evidence.company` of a word, or the usual one if either model lacks it."""
        rows = [one.model.vocabulary.rows.get(lemma) for one in (self._own, self._other)]
        shared, ours, theirs = self._shared_words
        if None in rows or len(shared) <= _NEIGHBOURS:
            return _USUAL_COMPANY
        cosines = ours @ self._own.space.directions(np.array(rows[0]))
        nearest = np.where(shared == rows[0], np.inf, -cosines).argpartition(_NEIGHBOURS)
        word = self._other.space.directions(np.array(rows[1]))
        return float(theirs[nearest[:_NEIGHBOURS]].mean(axis=0) @ word)

    @cached_property
    def _shared_words(self) -> tuple[Ints, Floats, Floats]:
        """Our rows of the frequent words that both models have, and their directions in each."""
        known, words = self._other.model.vocabulary.rows, self._own.model.words[:_SHARED_WORDS]
        pairs = [(row, known[word]) for row, word in enumerate(words) if word in known]
        ours, theirs = np.array(pairs, np.intp).reshape(-1, 2).T
        general = self._other.space.directions(theirs)
        return ours, self._own.space.directions(ours), general - general.mean(axis=0)
