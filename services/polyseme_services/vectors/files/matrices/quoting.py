"""Taking off the quotation marks that R, pandas and spreadsheets put round words."""

import re

_QUOTED = re.compile(rb'"((?:[^"\\]|""|\\"(?=.)|\\)*+)"', re.DOTALL)
_NEEDS_QUOTES = re.compile(rb'[",; \t]|^$')


def unquoted(words: list[bytes], is_table: bool) -> list[bytes]:
    """Return the words without the marks that a program added, and with those that are their own.

    R quotes every word. A writer of tables quotes only a word that is empty, or has a mark or a
    separator in it, which counts only if `is_table`. Elsewhere "hello", with its marks, is a word.
    """
    all_quoted = all(_QUOTED.fullmatch(word) for word in words if word not in (b"", b"NA"))
    if not (all_quoted or is_table):
        return words

    def bare(word: bytes) -> bytes:
        """Unquote one word if its marks were added."""
        found = _QUOTED.fullmatch(word)
        if found and (all_quoted or _NEEDS_QUOTES.search(found[1])):
            return re.sub(rb'""|\\"' if all_quoted else b'""', b'"', found[1])
        return word

    return list(map(bare, words))
