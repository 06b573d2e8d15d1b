"""Telling a field's own terms from general vocabulary."""

from collections import defaultdict

import numpy as np

from polyseme_services.corpus.shards import Corpus
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.induction.contexts import Contexts
from polyseme_services.senses.induction.linking import NOUN
from polyseme_services.senses.induction.terms import Terms
from polyseme_services.senses.inventory.entries import Entry
from polyseme_services.text.language import general_frequencies
from polyseme_services.vectors.centred import NO_WORD

_KEYNESS = 3
"""A term is this many times as frequent in the text as in its language at large."""
_IN_COMPOUNDS = 0.3
"""Or it is no rarer than at large, and has this share of its uses in recurring compounds."""
_AS_NOUN = 0.5


class Termhood:
    """Compares a corpus's use of words with that of their language."""

    def __init__(self, corpus: Corpus, terms: Terms) -> None:
        """Add up how often each term's forms would be expected in so much general text."""
        language, self._terms, self._words = corpus.manifest["language"], terms, corpus.words
        shares, length = general_frequencies(language), corpus.length_once()
        self._grammar, self._expected = grammar_words(language), defaultdict[int, float](float)
        for form, number in terms.numbers.items():
            self._expected[number] += length * shares.get(form.casefold(), 0)

    def is_of_field(self, term: int, uses: Contexts, entry: Entry) -> bool:
        """Tell whether a term is a noun of the field, and no number, idiom or common word."""
        words = [self._words[word] for word in self._terms.runs[entry.lemma]]
        if {words[0], words[-1]} & self._grammar or not all(word[0].isalpha() for word in words):
            return False
        main = [place for sense in entry.senses if sense.is_main for place in sense.uses]
        count = self._terms.counts[term] * len(main) / len(uses.parts)
        in_compounds = np.mean((uses.compounds[main] != NO_WORD).any(axis=1))
        keyness = 1 if in_compounds >= _IN_COMPOUNDS else _KEYNESS
        is_noun = np.mean(uses.parts[main] == NOUN) >= _AS_NOUN
        return bool(is_noun and count >= keyness * self._expected[term])
