"""Finding the words and phrases of a text whose senses are worth telling."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from polyseme_services.senses.dictionary.function_words import (
    ALSO_NOUNS,
    BEFORE_NOUNS,
    FUNCTION_WORDS,
)
from polyseme_services.senses.inventory.entries import DICTIONARY, USER, VECTORS
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.limits import LONGEST_PHRASE
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.tokenised import Case, Mention, TokenisedText
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

_FORM_COSINE = 0.45
"""A word with a sense of its own counts as a form of another only above this cosine."""
_FIXED = 0.7
"""A phrase of this fixedness, such as a compound, stands even where its sense is undecided."""
_CACHED_WORDS = 1 << 16


class Spot(NamedTuple):
    """A place in a text at which a sense is to be chosen.

    Attributes:
        word: The inventory's spelling of what stands there.
        mention: Where it stands.
        part: Its part of speech, if the words around it tell that.
        fixedness: For a phrase, the probability that its words in a row are meant as one.
        inside: For a phrase, how many of the next spots are words of it. They count only if the
            phrase is not meant.
        is_shown: False for an idiom with one sense, which only keeps its words from being marked.
    """

    word: str
    mention: Mention
    part: str = ""
    fixedness: float = 0
    inside: int = 0
    is_shown: bool = True

    def is_meant(self, confidence: float, is_decided: bool) -> bool:
        """Tell whether the spot stands. The looser a phrase is, the better its sense has to fit."""
        if not self.fixedness:
            return True
        return confidence > 1 - self.fixedness and (is_decided or self.fixedness >= _FIXED)


class _Known(NamedTuple):
    """What an inventory has under a spelling.

    Attributes:
        word: The inventory's spelling of it if its senses are to be told, and else "".
        is_name: Whether all its senses are names.
        is_acronym: Whether it counts only in capitals, as a glossary's "IT" does.
        typed: How users have written it, in lower case. Only these may have signs, as "R&D" has.
        phrases: The rest of each phrase that it opens, as in a `Form`.
        next_words: The first word of each of those rests.
    """

    word: str
    is_name: bool
    is_acronym: bool
    typed: frozenset[str]
    phrases: Mapping[str, float]
    next_words: frozenset[str]


class Spotter:
    """Finds the words and phrases that are ambiguous or were added by hand, or `only` some."""

    def __init__(self, inventory: Inventory, only: frozenset[str] | None) -> None:
        self._inventory, self._only = inventory, only
        self._is_general = inventory.origin == DICTIONARY and only is None
        """Whether all of a language is looked for, so that the parts of a name or idiom mislead."""
        self._about = lru_cache(_CACHED_WORDS)(self._look_up)

    def spots(self, passage: TokenisedText) -> Iterator[Spot]:
        """Yield the spots of a text in order. A phrase comes before the spots of its words.

        A dictionary's phrase also gets a spot if it settles the sense of a word that has one.
        """
        words, number = [word.text if word.literal else "" for word in passage.words] + [""], 0
        known = list(map(self._about, words))
        while number < len(passage.words):
            stop, phrase = number + 1, None
            if words[stop] in known[number].next_words:
                phrase = self._phrase(passage, words, number)
                stop = phrase.mention.numbers[1] if phrase else stop
            if phrase or known[number].word:
                places = [at for at in range(number, stop) if known[at].word]
                inside = [spot for at in places if (spot := self._word(passage, words, at))]
                if phrase and (places or self._about(phrase.word).word):
                    yield phrase._replace(inside=len(inside))
                yield from inside
            number = stop

    def _phrase(self, passage: TokenisedText, words: Sequence[str], first: int) -> Spot | None:
        """Return the spot of the longest known phrase that starts at word `first`, if there is one.

        A name counts only with its capital, if the text has any: a white house is just a house.
        """
        phrases, found, is_joined = self._about(words[first]).phrases, None, True
        for last in range(first + 1, min(first + LONGEST_PHRASE, len(passage.words))):
            is_joined = is_joined and passage.is_joined(last)
            if fixedness := phrases.get(rest := "_".join(words[first + 1 : last + 1])):
                phrase, mention = f"{words[first]}_{rest}", passage.mention(first, last)
                about = self._about(phrase)
                is_wanted = about.word or (self._is_general and self._inventory.readings(phrase))
                is_whole = is_joined or passage.text[slice(*mention.span)].lower() in about.typed
                if is_wanted and is_whole and not (about.is_name and mention.case is Case.LOWER):
                    is_shown = bool(about.word) or words[first] not in FUNCTION_WORDS
                    found = Spot(phrase, mention, fixedness=fixedness, is_shown=is_shown)
        return found

    def _word(self, passage: TokenisedText, words: Sequence[str], at: int) -> Spot | None:
        """Return a word's spot, unless it serves the grammar or is part of a longer name."""
        mention, about = passage.mention(at, at), self._about(words[at])
        if about.is_acronym:
            is_written_so = passage.text[slice(*mention.span)].removesuffix("s").isupper()
            return Spot(about.word, mention) if is_written_so else None
        if words[at] in ALSO_NOUNS and self._inventory.origin == DICTIONARY:
            is_noun = words[at - 1] in BEFORE_NOUNS and passage.is_joined(at)
            return Spot(about.word, mention, "NOUN") if is_noun else None
        if mention.case is Case.NAME and self._is_general:
            beside = [at - 1] * passage.is_joined(at) + [at + 1] * passage.is_joined(at + 1)
            if any(passage.mention(near, near).case is Case.NAME for near in beside):
                return None
        return Spot(about.word, mention)

    def _look_up(self, spelling: str) -> _Known:
        """Gather what the inventory has under a spelling."""
        word, phrases = self._entered_as(spelling), self._inventory.form(spelling).phrases
        senses = self._inventory.senses(word) if word else []
        added = [one.sense.fine[0].gloss.words[0] for one in senses if one.sense.origin == USER]
        is_english = self._inventory.model.manifest["language"] == "en"
        is_grammar = is_english and spelling in FUNCTION_WORDS and spelling not in ALSO_NOUNS
        if self._only is None:
            is_wanted = bool(added) or (len(senses) > 1 and not is_grammar)
        else:
            is_wanted = any(one.entry.lemma in self._only for one in senses)
        return _Known(
            word if is_wanted else "",
            all(one.sense.fine[0].is_name for one in senses),
            bool(added)
            and all(map(str.isupper, added))
            and (is_grammar or len(added) == len(senses)),
            frozenset(map(str.lower, added)),
            phrases,
            frozenset(rest.partition("_")[0] for rest in phrases),
        )

    def _entered_as(self, spelling: str) -> str:
        """Return the spelling under which the inventory has the senses of a text's word."""
        return spelling if len(spelling) <= MAX_WORD_LENGTH else ""


class _VectorSpotter(Spotter):
    """Finds words where each spelling has senses of its own, and forms are not listed."""

    def __init__(self, inventory: Inventory, only: frozenset[str] | None, reader: Reader) -> None:
        super().__init__(inventory, only)
        self._reader, self._words = reader, inventory.model.words

    def _entered_as(self, spelling: str) -> str:
        """Return the model's word for a text's, or else a wanted one that it is a form of."""
        if not super()._entered_as(spelling):
            return ""
        row = self._inventory.model.vocabulary.word_row(spelling)
        word = spelling if row is None else self._words[row]
        has_senses = word in self._inventory.ambiguities
        if has_senses and self._is_wanted(word):
            return word
        for key in self._reader.bases(spelling):
            # "has" only looks like the plural of "ha", as their vectors show.
            if (base := self._wanted_keys.get(key)) is not None and (
                row is None or not has_senses or self._cosine(row, base) > _FORM_COSINE
            ):
                return self._words[base]
        return word

    def _is_wanted(self, lemma: str) -> bool:
        """Tell whether a lemma of the inventory is looked for."""
        if self._only is not None:
            return lemma in self._only
        return self._inventory.ambiguities[lemma] > 0.5 or lemma in self._inventory.edits.lemmas

    def _cosine(self, *rows: int) -> float:
        """Return the cosine between the centred vectors of the words in two `rows`."""
        first, second = self._inventory.space.directions(np.array(rows))
        return float(first @ second)

    @cached_property
    def _wanted_keys(self) -> dict[str, int]:
        """The row of each wanted word by its `base_forms` key. The first row wins a tie."""
        vocabulary, lemmas = self._inventory.model.vocabulary, self._inventory.ambiguities
        known, words = vocabulary.rows, vocabulary.unmarked.words
        rows = sorted(known[word] for word in lemmas if self._is_wanted(word) and word in known)
        return {self._reader.bases(words[row].lower())[0]: row for row in reversed(rows)}


def spotter_for(inventory: Inventory, reader: Reader, only: frozenset[str] | None) -> Spotter:
    """Return the spotter that suits an inventory, for `only` some lemmas if they are given."""
    if inventory.origin == VECTORS:
        return _VectorSpotter(inventory, only, reader)
    return Spotter(inventory, only)
