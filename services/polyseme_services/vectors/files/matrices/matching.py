"""Matching a list of words with the rows of a matrix that has no words of its own.

One word too many or too few would give every later word another's vector. So nothing is skipped
unless the count then equals the matrix's, and a count that differs is refused.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyseme.errors import BadFileError
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.rows import VectorRows

_MOST_OCCURRENCES = 10**15


@dataclass(frozen=True)
class Words:
    """A word for each row of a matrix.

    Attributes:
        tokens: The words as UTF-8, with an empty one for a row that has none.
        counts: How often the training text had each word, if that is known.
        note: A remark for the user on how the file was read, or "".
    """

    tokens: list[bytes]
    counts: Ints | None = None
    note: str = ""

    @classmethod
    def of(cls, words: Iterable[Any], counts: Sequence[Any] | None = None) -> "Words":
        """Take words that are strings, bytes or whole numbers, and their counts if those are true.

        Counts that rise or fall by one from word to word are not: they are ids, or the ranks that
        gensim makes up for vectors that come without counts.
        """
        tokens = [w if isinstance(w, bytes) else str(w).encode(errors="replace") for w in words]
        if not counts or len(counts) != len(tokens):
            return cls(tokens)
        if not all(type(count) is int and 0 <= count < _MOST_OCCURRENCES for count in counts):
            return cls(tokens)
        steps = np.abs(np.diff(counts))
        are_true = steps.any() and np.mean(steps == 1) < 0.9
        return cls(tokens, np.array(counts) if are_true else None)


@dataclass(frozen=True)
class WordFile:
    """A user's file of words, in each of the ways in which it can be read.

    Attributes:
        name: What errors call the file.
        readings: Its words with and without the lines that may be no words, such as blank ones.
            The likeliest reading comes first.
        advice: What may help if no reading fits, or "".
    """

    name: str
    readings: list[Words]
    advice: str = ""

    def fits(self, rows: int) -> Words | None:
        """Return the first reading that has a word for each of so many rows, if there is one."""
        return next((words for words in self.readings if len(words.tokens) == rows), None)


def with_words(source: Source, rows: VectorRows, file: WordFile | None) -> VectorRows:
    """Give the rows of a bare matrix the words of `file`. Rows that have words need no file.

    Raises:
        BadFileError: There are no words, words from both sides, or more or fewer words than rows.
    """
    count, width = rows.matrix.shape
    if not file:
        if count and not rows.tokens:
            raise BadFileError(
                f"{source.name} has {count:,} rows of {width:,} numbers, and no words. Give them "
                "with `words`: a file with one word for each row, such as Projector's metadata.tsv."
            )
        return rows
    if rows.tokens:
        raise BadFileError(f"{source.name} has words of its own. Drop `words`.")
    if not (words := file.fits(count)):
        advice = "Transpose the matrix." if file.fits(width) else file.advice
        raise BadFileError(
            f"{file.name} has {len(file.readings[0].tokens):,} words, and {source.name} has "
            f"{count:,} rows. Give one word for each row, in the rows' order. {advice}".rstrip()
        )
    length = None if words.counts is None else sum(words.counts.tolist())
    notes = [*rows.notes, words.note] if words.note else rows.notes
    return replace(rows, tokens=words.tokens, counts=words.counts, text_length=length, notes=notes)
