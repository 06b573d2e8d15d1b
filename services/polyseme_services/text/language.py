"""Detecting the language of a vocabulary, and looking up word frequencies in that language."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, islice, pairwise
from statistics import fmean, mode

import numpy as np

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.runtime.arrays import Ints

_MOST_VOTING_WORDS = 20_000
_HEAD_WORDS = 2_000
_STRETCHES = 40
_SHORTEST_STRETCH = 100  # words
_UNLISTED = 10_000  # The rarity, in centibels, of a word that a language's list lacks.


def language_code(tag: str) -> str:
    """Return the language code in a tag, such as "en" for "en-GB", or "" for an empty tag.

    Raises:
        InvalidArgumentError: The tag does not start with a known language code.
    """
    import langcodes

    code = re.split("[-_]", tag)[0]
    if tag and not (re.fullmatch("[A-Za-z]{2,3}", code) and langcodes.tag_is_valid(code)):
        raise InvalidArgumentError(
            f"`language` must be a known language code such as en or de; got {quoted(tag)}."
        )
    return tag and langcodes.standardize_tag(code)


def detect_language(vocabulary: Sequence[str]) -> str:
    """Return the code of the language that a list of distinct words is in, or "" if none fits.

    Each word votes for the language in which it is most frequent, so "die", "hat" and "war" count
    for German although an English dictionary lists them. The winner is accepted if its list of
    common words has 35% of the vocabulary's first words or, for a vocabulary that is not in
    frequency order, if the vocabulary has 80% of the winner's most common words.
    """
    words = list(islice(map(str.casefold, filter(_is_word, vocabulary)), _MOST_VOTING_WORDS))
    lists = _common_words()
    rarities = np.array([known.rarities_of(words) for known in lists.values()])
    if not (votes := rarities.argmin(axis=0)[rarities.min(axis=0) < _UNLISTED].tolist()):
        return ""
    winner = list(lists)[mode(votes)]
    if (lists[winner].rarities_of(words[:_HEAD_WORDS]) < _UNLISTED).mean() >= 0.35:
        return winner
    # A large vocabulary in no useful order starts with rare words, but holds the common ones.
    head = lists[winner].head
    covered = len(head.intersection(map(str.casefold, vocabulary))) / len(head)
    return winner if covered >= 0.8 and not in_frequency_order(vocabulary) else ""


def other_languages(words: Sequence[str], language: str) -> list[str]:
    """List the languages, apart from `language`, that a tenth or more of a running text is in."""
    size = max(len(words) // _STRETCHES, _SHORTEST_STRETCH)
    stretches = (words[start : start + _SHORTEST_STRETCH] for start in range(0, len(words), size))
    found = Counter(detect_language(list(dict.fromkeys(stretch))) for stretch in stretches)
    least = max(found.total() / 10, 2)
    return sorted(code for code in found.keys() - {language, ""} if found[code] >= least)


def _is_word(key: str) -> bool:
    """Tell whether a key consists of letters, with the marks that some scripts need."""
    return key.isalpha() or not (key.isascii() or any(map(str.isascii, key)))


def in_frequency_order(vocabulary: Sequence[str]) -> bool:
    """Guess whether a vocabulary is sorted from its most frequent word down.

    Frequent words are short in every language, so the test is that the first 100 words are clearly
    shorter than the rest, and not in alphabetical order. Fewer than 200 words give False.
    """
    words = [word.casefold() for word in vocabulary if word.isalpha()]
    first, rest = words[:100], words[100:]
    if len(rest) < 100:
        return False
    # An alphabetical list starts with short words too: a, aa, aaa.
    alphabetical = fmean(a <= b for a, b in pairwise(first)) > 0.8
    return not alphabetical and fmean(map(len, first)) < 0.75 * fmean(map(len, rest))


@cache
def general_frequencies(language: str) -> dict[str, float]:
    """Map each case-folded word of a language to its share of running text, from wordfreq.

    The result is empty for a language that wordfreq lacks.
    """
    import wordfreq

    known = language in wordfreq.available_languages()
    return wordfreq.get_frequency_dict(language) if known else {}


class _CommonWords:
    """The common words of one language, with the rarity of each.

    The words are kept as sorted hashes, because those of all languages would take 200 MB as
    strings. Only `head`, the set of the most common words, holds strings.
    """

    def __init__(self, by_rarity: list[list[str]]) -> None:
        """Index a wordfreq list, whose entry i holds the words with a rarity of i centibels."""
        words = list(chain.from_iterable(by_rarity))
        hashes, self.head = _hashes(words), frozenset(words[:_HEAD_WORDS])
        order = np.argsort(hashes)
        self._hashes = hashes[order]
        self._rarities = np.arange(len(by_rarity)).repeat(list(map(len, by_rarity)))[order]

    def rarities_of(self, words: list[str]) -> Ints:
        """Return each word's rarity in centibels, −100 log₁₀(frequency), or else `_UNLISTED`."""
        indices = np.searchsorted(self._hashes, hashes := _hashes(words)) % len(self._hashes)
        return np.where(self._hashes[indices] == hashes, self._rarities[indices], _UNLISTED)


def _hashes(words: list[str]) -> Ints:
    """Return Python's hash of each word, which is valid only within this process."""
    return np.fromiter(map(hash, words), np.int64, len(words))


@cache
def _common_words() -> dict[str, _CommonWords]:
    """Load wordfreq's list of common words for every language, keyed by language code."""
    import wordfreq

    paths = sorted(wordfreq.available_languages("small").items())
    return {code: _CommonWords(wordfreq.read_cBpack(path)) for code, path in paths}
