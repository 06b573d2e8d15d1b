"""Finding where a user's text has a word, in any case and inflection."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex
from rapidfuzz.fuzz import ratio

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.encoders.static import WINDOW
from polyseme_services.senses.forms import base_forms
from polyseme_services.senses.inventory.entries import Example
from polyseme_services.senses.tokenised import Mention, Sentence, TokenisedText
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.wrapping import unwrapped
from polyseme_services.text.normalisation import Normaliser, Word
from polyseme_services.text.prose import Prose
from polyseme_services.text.sentences import sentence_starts
from polyseme_services.text.spelling import composed, folded, loose_spelling, untied
from polyseme_services.text.words import UNSPACED
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

_PIECE = re.compile(r"\S+")
"""A piece is a run of characters between spaces, which may hold several words."""
_LONGEST_CACHED_PIECE = 50
_LONGEST_PHRASE = 20
"""The most words in a phrase that is looked for."""
_WIDEST_GAP = 3
"""This many other words may stand among those of a phrase."""
_LEAST_LIKENESS = 80
"""The percentage of their letters that two spellings of a word share, at least."""
_UNDELIMITED = regex.compile(rf"{UNSPACED}\S|\S{UNSPACED}|\p{{Hangul}}|^[^\p{{L}}\d]+$", regex.V1)
"""Marks a word that a sentence need not set apart: Chinese, Korean before a particle, a symbol."""
_JAPANESE_ENDING = regex.compile(r"(?<=\p{Han}\p{Hira}*)\p{Hira}$")
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{3}")


class Reader:
    """Splits a user's text into a model's words, and finds a given word in it."""

    def __init__(self, model: Model) -> None:
        """Prepare to read with the model's vocabulary and language, with empty caches."""
        self._vocabulary, self._normaliser = model.vocabulary, model.normaliser
        self._splitter = replace(model.normaliser, keeps_whole=lambda _: False)
        self.bases = base_forms(model.manifest["language"])
        self._cached_piece = lru_cache(maxsize=1 << 17)(self._read_piece)
        self._spellings = lru_cache(maxsize=1 << 12)(self._spellings_of)

    def read(
        self, text: str, by_sentence: bool = False, in_parts: bool = False, gap: int = WINDOW
    ) -> TokenisedText:
        """Split `text` into normalised words, and look up their rows in the model.

        With `by_sentence`, the text is split into sentences as a training text is, and padding
        keeps each word's context window within its paragraph. Between a paragraph's sentences the
        padding is `gap` words long, which by default no window crosses. With `in_parts`, even the
        compounds that the model has are split.
        """
        lines, language = text.splitlines(keepends=True), self._normaliser.language
        runs_on = [True] * len(lines)
        if by_sentence:
            runs_on = [line.runs_on for line in unwrapped(Passage(0, line) for line in lines)]
        passage = TokenisedText(text, prose := Prose(lines, runs_on, language))
        starts = sentence_starts(prose.text, language) if by_sentence else [0, len(prose.text)]
        for sentence in pairwise(starts):
            whole = prose.text[slice(*sentence)]
            has_small_words = bool(_LOWER_CASE_WORD.search(whole))
            passage.sentences.append(
                Sentence(whole, sentence[0], not whole.islower(), has_small_words)
            )
            for found in _PIECE.finditer(prose.text, *sentence):
                piece, start = found[0], found.start()
                read = (
                    self._cached_piece if len(piece) < _LONGEST_CACHED_PIECE else self._read_piece
                )
                for word, row in read(piece, in_parts):
                    passage.words.append(word)
                    passage.piece_starts.append(start)
                    passage.places.append(len(passage.rows))
                    passage.rows.append(row)
            passage.rows += [NO_WORD] * (WINDOW if whole.endswith("\n") else gap)
        return passage

    def find(self, word: str, sentence: str, start: int | None = None) -> Mention:
        """Find the use of `word` in `sentence` that is most like it, and the first of those.

        The word as it is spelt comes before an inflected form, and that before a numeral or a
        contraction that stands for it. Last of all, it may be a part of a compound, or a phrase
        with other words inside it. With `start`, only a use at that offset counts, and it may be
        spelt a little differently.

        Raises:
            InvalidArgumentError: The word is malformed, or the sentence is empty or lacks it.
        """
        spellings = self.spellings(word)
        if not sentence.strip():
            raise InvalidArgumentError(f"The sentence is empty. Give one with {quoted(word)}.")
        for in_parts in (False, True):
            passage = self.read(sentence, in_parts=in_parts)
            for same in (_is_spelt_as, _is_loosely_spelt_as, self._is_form_of, self._stands_for):
                for wanted in spellings:
                    if found := _first_match(passage, wanted, same, start):
                        return found
        if found := _within_words(passage, composed(word).strip(), start):
            return found
        for wanted in spellings:
            if found := self._parted(passage, wanted, start) or _spelt_like(passage, wanted, start):
                return found
        if start is not None:
            raise InvalidArgumentError(
                f"{quoted(word)} does not begin at `start` {start} in {quoted(sentence)}. Count "
                "characters from 0, or leave `start` out."
            )
        raise InvalidArgumentError(
            f"{quoted(word)} does not occur in {quoted(sentence)}. Give a sentence that has it."
        )

    def mention_in(self, word: str, example: Example) -> Mention:
        """Return the use of `word` in an example: at its place if that is known, or as `find`."""
        if example.start is None or example.end is None:
            return self.find(word, example.text)
        passage = self.read(example.text)
        mentions = (passage.mention(at, at) for at in range(len(passage.words)))
        inside = [m.numbers[0] for m in mentions if example.start < m.span[1] <= example.end]
        return passage.mention(inside[0], inside[-1]) if inside else self.find(word, example.text)

    def spellings(self, word: str) -> list[list[Word]]:
        """List the runs of words that may stand for `word` in a text.

        Raises:
            InvalidArgumentError: The word is too long, or is neither a word nor in the model.
        """
        found = self._spellings(word) if len(word) <= MAX_WORD_LENGTH else []
        if not found and word not in self._vocabulary.rows:
            raise InvalidArgumentError(
                f"`word` must be a word, or a phrase of up to {_LONGEST_PHRASE} words, in at most "
                f"{MAX_WORD_LENGTH} characters; got {quoted(word)}."
            )
        return found

    def _spellings_of(self, word: str) -> list[list[Word]]:
        """Normalise `word` in each way that it may be meant, and leave out runs that are too long.

        "new_york" may be one word or a phrase of two, unless the model has it as an identifier,
        and "bank_NOUN" may be a key for "bank".
        """
        row = self._vocabulary.folded_rows.get(folded(word))
        bare = word if row is None else self._vocabulary.unmarked.words[row]
        typed = [word, bare]
        if row is None or not self._vocabulary.is_identifier(row):
            typed.append(untied(bare).replace("_", " "))
        runs = (self.read(one).words for one in dict.fromkeys(typed))
        return [run for run in runs if 0 < len(run) <= _LONGEST_PHRASE]

    def _is_form_of(self, found: Word, wanted: Word) -> bool:
        """Tell whether two words, both written out or neither, are forms of one lemma."""
        if found.literal != wanted.literal or len(found.text) > MAX_WORD_LENGTH:
            return False
        of_found, of_wanted = self.bases(found.text), self.bases(wanted.text)
        return of_wanted[0] in of_found or of_found[0] in of_wanted

    def _stands_for(self, found: Word, wanted: Word) -> bool:
        """Tell whether a numeral or a contraction's part is a word, as "isn't" has a "be"."""
        return found.text == wanted.text or (
            not found.literal and wanted.text in self.bases(found.text)
        )

    def _parted(
        self, passage: TokenisedText, wanted: list[Word], start: int | None
    ) -> Mention | None:
        """Find the first word of a phrase whose others follow soon, as in "pull us out"."""
        words, rest = passage.words, [word.text for word in wanted[1:]]
        for first, word in enumerate(words if rest else ()):
            following = (one.text for one in words[first + 1 : first + len(wanted) + _WIDEST_GAP])
            if self._is_form_of(word, wanted[0]) and all(one in following for one in rest):
                mention = passage.mention(first, first)
                if start in (None, mention.span[0]):
                    return mention
        return None

    def _read_piece(self, piece: str, in_parts: bool) -> list[tuple[Word, int]]:
        """List the words in a run between spaces, each with its row or `NO_WORD`."""
        normaliser: Normaliser = self._splitter if in_parts else self._normaliser
        found = ((word, self._vocabulary.word_row(word.text)) for word in normaliser.locate(piece))
        return [(word, NO_WORD if row is None else row) for word, row in found]


def _is_spelt_as(found: Word, wanted: Word) -> bool:
    """Tell whether two words are the same, and were both written out or both not."""
    return found.text == wanted.text and found.literal == wanted.literal


def _is_loosely_spelt_as(found: Word, wanted: Word) -> bool:
    """Tell whether two written words are the same but for what capitals lose, as in "STRASSE"."""
    return found.literal and loose_spelling(found.text) == loose_spelling(wanted.text)


def _first_match(
    passage: TokenisedText,
    wanted: list[Word],
    same: Callable[[Word, Word], bool],
    start: int | None,
) -> Mention | None:
    """Find the first run of words that are the `same` as the `wanted` ones, at `start` if given."""
    words, size = passage.words, len(wanted)
    for first in range(len(words) - size + 1):
        if same(words[first], wanted[0]) and all(map(same, words[first : first + size], wanted)):
            mention = passage.mention(first, first + size - 1)
            if start in (None, mention.span[0]):
                return mention
    return None


def _spelt_like(passage: TokenisedText, wanted: list[Word], start: int | None) -> Mention | None:
    """Find the words at `start` if they have nearly the wanted letters, as "per cent" has."""
    if start is None:
        return None
    count, letters = len(passage.words), "".join(word.text for word in wanted)
    runs = [
        passage.mention(first, last)
        for first in range(count)
        if passage.mention(first, first).span[0] == start
        for last in range(first, min(first + len(wanted) + 1, count))
    ]
    likeness = [ratio(run.spelling.replace("_", ""), letters) for run in runs]
    return runs[int(np.argmax(likeness))] if max(likeness, default=0) >= _LEAST_LIKENESS else None


def _within_words(passage: TokenisedText, word: str, start: int | None) -> Mention | None:
    """Find a word that need not be set apart as a run of the passage's characters.

    A Japanese verb or adjective may have another ending.
    """
    if _UNDELIMITED.search(word):
        literal = regex.escape(word.replace("_", "") or word)
        for pattern in (literal, _JAPANESE_ENDING.sub(r"\\p{Hira}", literal)):
            for found in regex.finditer(pattern, passage.prose.text, regex.IGNORECASE):
                if start in (None, passage.prose.original_span(*found.span())[0]):
                    return passage.mention_at(*found.span())
    return None
