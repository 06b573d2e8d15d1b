"""Finding the sentences of a text in any script.

Unicode says which marks end sentences. Only the full stop is in doubt, since it also ends
abbreviations, and sentencex is asked about each. It is shown just the words around the stop: on a
whole paragraph it takes quadratic time, and makes one sentence of all that stands in quotes.
"""

from functools import lru_cache
from itertools import pairwise

import regex
from sentencex import segment

from polyseme_services.text.words import UNSPACED

LONGEST_SENTENCE = 1_000
"""The most runs of characters between spaces that a sentence has. A longer one is cut."""

_CHARACTERS_AROUND = 30
"""The number of characters on each side of a full stop in which its neighbours are sought."""
# A stop, any closing quotes, brackets and footnote marks, and the spaces after them.
_STOP = regex.compile(
    r"(?P<stop>[\p{STerm}\N{TIBETAN MARK SHAD}…;\n][\p{STerm}\n]*+)"
    r"(?P<closers>(?:[\p{Pe}\p{Pf}\"'\p{dt=Super}\p{Cf}]|(?:\p{Pi}| »)(?!\w)|\[\d++\]"
    r"|(?<=\p{Ll}{3}\.)\d\d?(?= \p{Lu}))*+)"
    r"(?P<spaces>\s*+)"
    # Most ends need no closer look: a line break, or a full stop between a capital and
    # a long word, a long number or a closing mark.
    r"(?P<sure>(?<=\n)|(?<=(?:\p{Ll}{5}|\d{3}|[)\"”])\. )(?=\p{Lu}))?"
)
_OPENERS = "([\"'“‘„«»"
_PIECE = regex.compile(r"\S+")
_WORD = regex.compile(r"\w+")
_UNSPACED = regex.compile(UNSPACED, regex.V1)
_ORDINAL = regex.compile(r"\d\d?\.")
_ALSO_WORDS = "May arc ark art con fed fig ft id ill lb me min miss mm mph no ok op ore oz ref sec"
"""What sentencex takes for English abbreviations even before a capital, where they are words."""
# The next three patterns match a word, its full stop, and the start of the next word.
_REFERENCE = regex.compile(
    r"(?:[Cc]h|Eq|Sect?|Tab|[Vv]ol|fl|\p{Ll})\. (?:\d|[IVX]{2})"
    r"|(?:approx|\S*\.\p{L})\. \p{Ll}"
)
"""Abbreviations in any language: "Tab. 3", "p. 12" and "a.m. today"."""
_SHORT_FORM = regex.compile(
    r"(?:\p{L}{1,3}\.){2,} |\S{1,4}\. \p{Ll}|\p{Lu}\p{Ll}{0,2}\. \d|(?:डॉ|प्रो|TP|TS)\. "
)
"""Abbreviations outside English, where sentencex knows fewer: "t.ex. Anna" and "tzw. dom"."""
_ENGLISH_END = regex.compile(r"\L<words>\. \p{Lu}\p{Ll}", words=_ALSO_WORDS.split())
"""Such a word at the end of a sentence, as in "art. The"."""
# Languages that write "the 3rd" as "3.".
_ORDINALS_HAVE_STOPS = {
    *("bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv"),
    *("nb", "nn", "no", "pl", "sk", "sl", "sr", "tr"),
}


def sentence_starts(text: str, language: str) -> list[int]:
    """Return the offset at which each sentence of a text starts, and then the text's length.

    A line break ends a sentence, so lines that are merely wrapped must have been joined.
    """
    starts = [0]
    for stop in _STOP.finditer(text):
        if (end := stop.end()) < len(text) and (
            stop.lastgroup == "sure" or _ends_sentence(stop, starts[-1], language)
        ):
            starts.append(end)
    starts.append(len(text))
    long = [(start, end) for start, end in pairwise(starts) if end - start > 2 * LONGEST_SENTENCE]
    return sorted([*starts, *(cut for start, end in long for cut in _cuts(text, start, end))])


def _cuts(text: str, start: int, end: int) -> list[int]:
    """Return the offsets that cut the sentence `text[start:end]` into ones that are not too long.

    They are counted from its end, so that a remainder too short to keep is never the text's end.
    """
    pieces = [piece.start() for piece in _PIECE.finditer(text, start, end)]
    return pieces[-LONGEST_SENTENCE:1:-LONGEST_SENTENCE]


def _ends_sentence(stop: regex.Match[str], start: int, language: str) -> bool:
    """Tell whether a match of `_STOP` ends the sentence that begins at the offset `start`."""
    text, (marks, closers, spaces, _), end = stop.string, stop.groups(), stop.end()
    if "\n" in stop[0]:
        return True
    if marks == ";":  # The question mark of Greek.
        return language == "el" and bool(spaces)
    if not spaces and marks[-1] in ".．!?…":  # As in "3.5", "Node.js" and addresses.
        return bool(_UNSPACED.match(text, end)) and (marks != "." or language in ("ja", "zh"))
    is_cased = not text[start].islower()
    if marks != "." or closers:
        return not (is_cased and text[end].islower())
    before = text[max(start, stop.start() - _CHARACTERS_AROUND) : stop.end("stop")].split()
    after = _WORD.search(text, end, end + _CHARACTERS_AROUND)
    if stop.start() - start < 3 and text[start].isdigit():  # The number of an item in a list.
        return False
    last_words = " ".join([piece.lstrip(_OPENERS) for piece in before[-2:]])
    return _full_stop_ends(last_words, after[0] if after else "A", language, is_cased)


@lru_cache(maxsize=1 << 12)
def _full_stop_ends(before: str, after: str, language: str, is_cased: bool) -> bool:
    """Tell whether a full stop ends a sentence, from the words around it.

    Args:
        before: The one or two last words, with the full stop.
        after: The next word.
        language: The code of the text's language.
        is_cased: Whether the sentence began with something other than a lower-case letter.
    """
    last = before.rpartition(" ")[2]
    pair = f"{last} {after}"
    if language == "en" and _ENGLISH_END.match(pair):
        return True
    if (language in _ORDINALS_HAVE_STOPS and _ORDINAL.fullmatch(last)) or (
        is_cased and (_REFERENCE.match(pair) or (language != "en" and _SHORT_FORM.match(pair)))
    ):
        return False
    return bool(segment(language, f"{before} {after}")[-1] == after)
