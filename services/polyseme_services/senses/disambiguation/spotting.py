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
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.tokenised import Case, Mention, TokenisedText
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

_FORM_COSINE = 0.45
"""A word with a sense of its own counts as a form of another only above this cosine."""
_FIXED = 0.7
"""A phrase of this fixedness, such as a compound, stands even where its sense is undecided."""
_LONGEST_PHRASE = 6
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
    """What an inventory has under a spelling, with the phrases it opens and their next words."""

    is_ambiguous: bool
    is_name: bool
    phrases: Mapping[str, float]
    next_words: frozenset[str]


class DictionarySpotter:
    """Finds ambiguous words and known phrases by an inventory's lists of forms."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._about = lru_cache(_CACHED_WORDS)(self._look_up)

    def spots(self, passage: TokenisedText) -> Iterator[Spot]:
        """Yield the spots of a text in order. A phrase comes before the spots of its words.

        A phrase gets a spot if it is ambiguous, or if it settles the sense of a word that is.
        """
        words, number = [word.text if word.literal else "" for word in passage.words] + [""], 0
        known = list(map(self._about, words))
        while number < len(passage.words):
            stop, phrase = number + 1, None
            if words[stop] in known[number].next_words:
                phrase = self._phrase(passage, words, number)
                stop = phrase.mention.numbers[1] if phrase else stop
            if phrase or known[number].is_ambiguous:
                places = [at for at in range(number, stop) if known[at].is_ambiguous]
                inside = [spot for at in places if (spot := _word_spot(passage, words, at))]
                if phrase and (places or self._about(phrase.word).is_ambiguous):
                    yield phrase._replace(inside=len(inside))
                yield from inside
            number = stop

    def _phrase(self, passage: TokenisedText, words: Sequence[str], first: int) -> Spot | None:
        """Return the spot of the longest known phrase that starts at word `first`, if there is one.

        A name counts only with its capital, if the text has any: a white house is just a house.
        """
        phrases, found = self._about(words[first]).phrases, None
        for last in range(first + 1, min(first + _LONGEST_PHRASE, len(passage.words))):
            if not passage.is_joined(last):
                break
            if fixedness := phrases.get(rest := "_".join(words[first + 1 : last + 1])):
                phrase, mention = f"{words[first]}_{rest}", passage.mention(first, last)
                about = self._about(phrase)
                if not (about.is_name and mention.case is Case.LOWER):
                    is_shown = about.is_ambiguous or words[first] not in FUNCTION_WORDS
                    found = Spot(phrase, mention, fixedness=fixedness, is_shown=is_shown)
        return found

    def _look_up(self, spelling: str) -> _Known:
        """Gather what the inventory has under a spelling."""
        phrases, senses = self._inventory.form(spelling).phrases, self._inventory.senses(spelling)
        has_meaning = spelling in ALSO_NOUNS or spelling not in FUNCTION_WORDS
        return _Known(
            has_meaning and len(senses) > 1,
            all(one.sense.fine[0].is_name for one in senses),
            phrases,
            frozenset(rest.partition("_")[0] for rest in phrases),
        )


def _word_spot(passage: TokenisedText, words: Sequence[str], at: int) -> Spot | None:
    """Return an ambiguous word's spot, unless it serves the grammar or is part of a longer name."""
    mention = passage.mention(at, at)
    if words[at] in ALSO_NOUNS:
        is_noun = words[at - 1] in BEFORE_NOUNS and passage.is_joined(at)
        return Spot(words[at], mention, "NOUN") if is_noun else None
    if mention.case is Case.NAME:
        beside = [at - 1] * passage.is_joined(at) + [at + 1] * passage.is_joined(at + 1)
        if any(passage.mention(near, near).case is Case.NAME for near in beside):
            return None
    return Spot(words[at], mention)


class VectorSpotter:
    """Finds ambiguous words where each spelling has senses of its own, and forms are not listed."""

    def __init__(self, inventory: Inventory, reader: Reader) -> None:
        self._inventory, self._reader, self._words = inventory, reader, inventory.model.words
        self._ambiguous_word = lru_cache(_CACHED_WORDS)(self._look_up)

    def spots(self, passage: TokenisedText) -> Iterator[Spot]:
        """Yield a spot for each ambiguous word of a text, and for each inflected form of one."""
        for number, (word, place) in enumerate(zip(passage.words, passage.places, strict=True)):
            if found := self._ambiguous_word(word.text, passage.rows[place]):
                yield Spot(found, passage.mention(number, number))

    def _look_up(self, word: str, row: int) -> str:
        """Return the model's ambiguous word that `word` is or is a form of, or else "".

        `row` is the word's own row, which is `NO_WORD` if the model lacks it.
        """
        ambiguity = self._inventory.ambiguities.get(self._words[row]) if row != NO_WORD else None
        if ambiguity and ambiguity > 0.5:
            return self._words[row]
        for key in self._reader.bases(word) if len(word) <= MAX_WORD_LENGTH else ():
            # "has" only looks like the plural of "ha", as their vectors show.
            base = self._ambiguous_keys.get(key)
            if base is not None and (ambiguity is None or self._cosine(row, base) > _FORM_COSINE):
                return self._words[base]
        return ""

    def _cosine(self, *rows: int) -> float:
        """Return the cosine between the centred vectors of the words in two `rows`."""
        first, second = self._inventory.space.directions(np.array(rows))
        return float(first @ second)

    @cached_property
    def _ambiguous_keys(self) -> dict[str, int]:
        """The row of each ambiguous word by its `base_forms` key. The first row wins a tie."""
        vocabulary, scores = self._inventory.model.vocabulary, self._inventory.ambiguities
        rows = sorted(vocabulary.rows[word] for word, score in scores.items() if score > 0.5)
        words = vocabulary.unmarked.words
        return {self._reader.bases(words[row].lower())[0]: row for row in reversed(rows)}
