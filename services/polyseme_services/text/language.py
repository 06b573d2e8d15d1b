"""Which language a vocabulary is in, and how frequent its words are in that language."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, islice, pairwise
from statistics import fmean, mode

import numpy as np

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.runtime.arrays import Ints

_VOTERS = 20_000
_HEAD = 2_000
_UNLISTED = 10_000
# Runs of kana, Chinese characters or Thai that are too long to be one word.
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{8,}|[\u0e00-\u0e7f]{25,}")


def language_code(tag: str) -> str:
    """The bare language of a tag such as "en-GB"; empty stays empty."""
    import langcodes

    code = re.split("[-_]", tag)[0]
    if tag and not (re.fullmatch("[A-Za-z]{2,3}", code) and langcodes.tag_is_valid(code)):
        raise InvalidArgumentError(
            f"language must be a known language code such as en or de; got {quoted(tag)}."
        )
    return tag and langcodes.standardize_tag(code)


def detect_language(vocabulary: Sequence[str]) -> str:
    """The code of the language that these distinct words are from, or "" if none fits.

    Each word votes for the language in which it is most frequent, so "die", "hat" and "war"
    count for German although an English dictionary lists them.
    """
    words = list(islice((word.casefold() for word in vocabulary if word.isalpha()), _VOTERS))
    lists = _common_words()
    rarities = np.array([known.rarities_of(words) for known in lists.values()])
    if not (votes := rarities.argmin(axis=0)[rarities.min(axis=0) < _UNLISTED].tolist()):
        return ""
    winner = list(lists)[mode(votes)]
    if (lists[winner].rarities_of(words[:_HEAD]) < _UNLISTED).mean() >= 0.35:
        return winner
    # A large vocabulary in no useful order starts with rare words, but holds the common ones.
    head = lists[winner].head
    covered = len(head.intersection(map(str.casefold, vocabulary))) / len(head)
    return winner if covered >= 0.8 and not in_frequency_order(vocabulary) else ""


def lacks_spaces(text: str) -> bool:
    """Whether much of the text is in a script that is written without spaces between words."""
    return sum(map(len, _UNSPACED.findall(text))) > len(text) / 4


def in_frequency_order(vocabulary: Sequence[str]) -> bool:
    """Whether the first words are the frequent ones, which in every language are the short ones."""
    words = [word.casefold() for word in vocabulary if word.isalpha()]
    first, rest = words[:100], words[100:]
    if len(rest) < 100:
        return False
    # An alphabetical list starts with short words too: a, aa, aaa.
    alphabetical = fmean(a <= b for a, b in pairwise(first)) > 0.8
    return not alphabetical and fmean(map(len, first)) < 0.75 * fmean(map(len, rest))


@cache
def general_frequencies(language: str) -> dict[str, float]:
    """Each case-folded word's share of running text, if wordfreq has the language."""
    import wordfreq

    known = language in wordfreq.available_languages()
    return wordfreq.get_frequency_dict(language) if known else {}


class _CommonWords:
    """A language's, as hashes: the words of all languages would take 200 MB."""

    def __init__(self, by_rarity: list[list[str]]) -> None:
        words = list(chain.from_iterable(by_rarity))
        hashes, self.head = _hashes(words), frozenset(words[:_HEAD])
        order = np.argsort(hashes)
        self._hashes = hashes[order]
        self._rarities = np.arange(len(by_rarity)).repeat(list(map(len, by_rarity)))[order]

    def rarities_of(self, words: list[str]) -> Ints:
        """In centibels."""
        places = np.searchsorted(self._hashes, hashes := _hashes(words)) % len(self._hashes)
        return np.where(self._hashes[places] == hashes, self._rarities[places], _UNLISTED)


def _hashes(words: list[str]) -> Ints:
    return np.fromiter(map(hash, words), np.int64, len(words))


@cache
def _common_words() -> dict[str, _CommonWords]:
    import wordfreq

    paths = sorted(wordfreq.available_languages("small").items())
    return {code: _CommonWords(wordfreq.read_cBpack(path)) for code, path in paths}
