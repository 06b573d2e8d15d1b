"""Describing a term's uses from several sides: their meanings, topics and compounds."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme_services.corpus.shards import Corpus
from polyseme_services.encoders.static import WINDOW
from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.induction.linking import NOUN, Dictionary, Fits
from polyseme_services.senses.induction.reading import Records
from polyseme_services.senses.induction.terms import Terms
from polyseme_services.vectors.centred import NO_WORD, CentredVectors, unit
from polyseme_services.vectors.model import Model

BEFORE, AFTER = 0, 1

_FEWEST_OF_COMPOUND = 3
_TRUSTED_LENGTH = 200_000
_HEAD_WEIGHT = 0.5
"""The word after a term counts this much beside the one before it, which usually modifies it."""


class Contexts(NamedTuple):
    """The uses of one term, with a row for each. A vector that cannot be had has no numbers.

    Attributes:
        meanings: The transformer's unit vectors.
        bare: For English, the same without the directions in which parts of speech differ, so that
            the noun and the verb of one meaning are near each other.
        topics: The unit vectors of the topics, among the corpus's own word vectors.
        general: The same among the starter's word vectors, for English.
        partners: The direction of the content words that stand right beside the term.
        compounds: For the words before and after the term, the id of one that makes a recurring
            compound with it, or else `NO_WORD`, shape (uses, 2).
        beside: The ids of those two words in any case, unless punctuation stands between.
        windows: The ids of the content words around the term, or `NO_WORD`.
        parts: The parts of speech. Without a dictionary, all are `NOUN`.
        is_name: Whether the term has a capital in the middle of a sentence.
        fits: How the dictionary's senses fit, if it has any.
        trust: From 0 to 1, how far the text is long enough for its own vectors to tell topics.
    """

    meanings: Floats
    bare: Floats
    topics: Floats
    general: Floats
    partners: Floats
    compounds: Ints
    beside: Ints
    windows: Ints
    parts: Ints
    is_name: Mask
    fits: Fits | None
    trust: float

    @property
    def portable(self) -> Floats:
        """The uses' unit vectors to store. With a transformer, they need no corpus's vectors."""
        return unit(np.hstack([self.meanings, self.general])) if self.meanings.size else self.topics


class ContextReader:
    """Turns the records of a term's uses into `Contexts`."""

    def __init__(
        self, model: Model, centre: Floats, corpus: Corpus, terms: Terms, known: Dictionary | None
    ) -> None:
        """Prepare tables with an entry for each of the corpus's words, and one for `NO_WORD`."""
        self._terms, self._dictionary, self._words = terms, known, [*corpus.words, ""]
        self._space = CentredVectors(model.vectors, centre)
        self._topics, ids = TopicEncoder(model, self._space), np.arange(len(self._words))
        self._rows = np.where(ids < len(model), ids, NO_WORD)
        self._numbers = np.array([terms.numbers.get(word, -1) for word in self._words])
        lemmas = np.array([terms.runs[lemma][0] for lemma in terms.lemmas] + [NO_WORD])
        self._lemmas = np.append(
            np.where(self._numbers < 0, ids, lemmas[self._numbers])[:-1], NO_WORD
        )
        self._trust = min(corpus.length_once() / _TRUSTED_LENGTH, 1)
        grammar = grammar_words(model.manifest["language"])
        self._is_content = np.array([len(word) > 1 and word not in grammar for word in self._words])

    def read(self, term: int, records: Records) -> Contexts:
        """Describe some uses of the term with this number."""
        # The term's own repetitions tell nothing.
        around = np.where(self._numbers[records["window"]] == term, NO_WORD, records["window"])
        beside = np.where(records["is_joined"], around[:, WINDOW - 1 : WINDOW + 1], NO_WORD)
        partners = np.where(self._is_content[beside], beside, NO_WORD)
        partners[:, AFTER] = self._lemmas[partners[:, AFTER]]  # "key words" is "key word".
        directions = self._space.directions(self._rows[partners])
        meanings, none = unit(records["vector"].astype(np.float32)), np.full(len(records), NO_WORD)
        general, parts, fits = meanings[:, :0], np.full(len(records), NOUN), None
        bare = meanings
        if known := self._dictionary:
            general = unit(known.topics.encode_uses(self._general_rows[around], none))
            parts, bare = known.parts_of_speech(meanings), known.without_parts(meanings)
            fits = known.fits(self._terms.lemmas[term], meanings, general)
        return Contexts(
            meanings,
            bare,
            unit(self._topics.encode_uses(self._rows[around], none)),
            general,
            unit(directions[:, BEFORE] + _HEAD_WEIGHT * directions[:, AFTER]),
            np.column_stack([_recurring(side) for side in partners.T]),
            beside,
            np.where(self._is_content[around], around, NO_WORD),
            parts,
            records["is_name"],
            fits,
            self._trust,
        )

    @cached_property
    def _general_rows(self) -> Ints:
        """The row of each of the corpus's words in the dictionary's model, or `NO_WORD`."""
        assert self._dictionary
        rows = self._dictionary.inventory.model.vocabulary.rows
        return np.array([rows.get(word, NO_WORD) for word in self._words])


def _recurring(words: Ints) -> Ints:
    """Replace the words that are rare among these by `NO_WORD`."""
    counts = Counter(words.tolist())
    return np.array([w if counts[w] >= _FEWEST_OF_COMPOUND else NO_WORD for w in words.tolist()])
