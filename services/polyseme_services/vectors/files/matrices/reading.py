"""Finding the word vectors, and perhaps their words, among the arrays of a file."""

import re

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme.tables.headings import COUNT_HEADINGS, WORD_HEADINGS
from polyseme_services.runtime.store.array_files import PICKLED_ARRAY, StoredArray, listed
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.files.matrices.matching import WordFile, Words, with_words
from polyseme_services.vectors.files.rows import MOST_DIMENSIONS, VectorRows

_WORD_VECTORS = re.compile(
    r"(?:(?:.*\.)?(?:word_embeddings?|wte|embed_tokens|(?:tok|token)_embeddings?|embed_in)"
    r"|shared|embeddings?|(?:word_)?vectors)(?:\.weight)?"
)
"""The names under which models keep the vectors of their words, and not those of positions."""
_NAMES_OF_WORDS = WORD_HEADINGS | {"keys", "index_to_key", "index2word", "itos", "ids"}


def read_matrix(
    source: Source, arrays: list[StoredArray], words: WordFile | None, name: str
) -> VectorRows:
    """Read the matrix called `name`, or else the obvious one, among the `arrays` of `source`.

    The rows have words and counts only if other arrays hold them, and the user gave no `words`.

    Raises:
        BadFileError: The file is damaged, has no such matrix, or has no row for each word.
    """
    matrix = _choose(source, arrays, words, name)
    if matrix.kind != "O" and not (_is_matrix(matrix) and matrix.shape[1] <= MOST_DIMENSIONS):
        raise BadFileError(
            f"{source.name} must hold a row of 2 to {MOST_DIMENSIONS:,} numbers for each word; "
            f"its array has the shape {matrix.shape}."
        )
    rows = VectorRows([], matrix.numbers(np.float32))
    if words or not (own := _words_among(source, arrays)):
        return rows
    counted = [one for one in arrays if one.name.lower() in COUNT_HEADINGS and one.kind in "iu"]
    found = Words.of(own.items(), counted[0].items() if counted else None)
    return with_words(source, rows, WordFile(f"Its array {quoted(own.name)}", [found]))


def _is_matrix(array: StoredArray) -> bool:
    """Tell whether an array has rows of two numbers or more."""
    return len(array.shape) == 2 and array.shape[1] > 1


def _words_among(source: Source, arrays: list[StoredArray]) -> StoredArray | None:
    """Return the array that holds the words: the one named so, or else the only list of text."""
    lists = [one for one in arrays if one.shape[1:] in ((), (1,)) and one.shape]
    named = [one for one in lists if one.name.lower() in _NAMES_OF_WORDS and one.kind != "f"]
    texts = [one for one in named if one.kind in "USO"] or [t for t in lists if t.kind in "USO"]
    if len(likely := texts or named) > 1:
        raise BadFileError(
            f"{source.name} has several lists that may be its words: {listed(likely)}. "
            'Name the right one "words", or give a file of words with `words`.'
        )
    if not likely and any(one.kind == "O" for one in arrays):
        raise BadFileError(f"{source.name} may have its words in {PICKLED_ARRAY}")
    return likely[0] if likely else None


def _choose(
    source: Source, arrays: list[StoredArray], words: WordFile | None, name: str
) -> StoredArray:
    """Return the array called `name` or, without a name, the one that has the words' vectors.

    That is the only matrix, the only one with a row for each word, or the one with a usual name.
    """
    if name:
        likely = [one for one in arrays if one.name == name]
    elif len(arrays) == 1:
        likely = arrays
    else:
        likely = list(filter(_is_matrix, arrays))
        likely = [one for one in likely if words and words.fits(one.shape[0])] or likely
        likely = [one for one in likely if _WORD_VECTORS.fullmatch(one.name.lower())] or likely
    if len(likely) == 1:
        return likely[0]
    if likely:
        problem = f"has {len(likely):,} matrices: {listed(likely)}. Choose one with `tensor`."
    elif name:
        problem = f"has no tensor {quoted(name)}. Choose `tensor` from: {listed(arrays)}."
    elif any(one.kind == "O" for one in arrays):
        problem = f"holds {PICKLED_ARRAY}"
    else:
        problem = f"has no matrix, but: {listed(arrays)}. Save one with a row for each word."
    raise BadFileError(f"{source.name} {problem}")
