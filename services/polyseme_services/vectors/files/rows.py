"""Making an embedding of the rows of a vector file, with the checks that all formats share."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, tracked
from polyseme_services.vectors.model import Embedding

MOST_DIMENSIONS = 20_000
_SMALLEST_SQUARED_LENGTH = np.finfo(np.float32).tiny


@dataclass
class VectorRows:
    """The rows of a vector file, as it has them.

    Attributes:
        tokens: Each row's word, as bytes. There are none if the file is a bare matrix.
        matrix: The rows' float32 vectors, shape (rows, d), in memory that may be overwritten.
        place: Says where the row with an index is, such as "line 7", for notes and errors.
        counts: How often the training text had each word, if the file says so.
        text_length: The number of words in that text, if there are counts.
        notes: Remarks for the user.
    """

    tokens: Sequence[bytes]
    matrix: Floats
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    counts: Ints | None = None
    text_length: int | None = None
    notes: list[str] = field(default_factory=list)


def embedding_of(source: Source, rows: VectorRows, progress: Progress) -> Embedding:
    """Keep the rows that have a new word and a vector other than zero, and note what was changed.

    Spaces in a word become underscores, and bytes that are not UTF-8 become escapes.

    Raises:
        BadFileError: A vector's length is not finite, or fewer than two rows are left.
    """
    matrix = rows.matrix
    squares = np.einsum("ij,ij->i", matrix, matrix).tolist()
    kept: dict[str, int] = {}
    changes: dict[str, list[int]] = defaultdict(list)
    for row, token in enumerate(tracked(rows.tokens, len(matrix), "checking", progress)):
        joined = b"_".join(token.split())
        # Escapes keep apart two words that were cut inside different characters.
        word = joined.decode(errors="backslashreplace")
        if not squares[row] < np.inf:
            problem = f"the vector of {quoted(word)} holds a NaN, an infinity or a huge number."
            raise source.error(rows.place(row), problem)
        if not word:
            changes["Rows without a word, dropped"].append(row)
        elif squares[row] < _SMALLEST_SQUARED_LENGTH:
            changes["Zero vectors, dropped"].append(row)
        elif kept.setdefault(word, row) != row:
            changes["Repeated words, dropped after the first"].append(row)
        else:
            matrix[len(kept) - 1] = matrix[row]  # In place, since a copy would double the memory.
            if word.encode() != joined:
                changes["Words with broken UTF-8, renamed with \\x escapes"].append(row)
            if joined != token:
                changes["Words with spaces, renamed with _"].append(row)
    if len(kept) < 2:
        problem = f"a model needs two words with non-zero vectors; found {len(kept)}."
        raise BadFileError(f"{source.name}: {problem}")
    notes = [f"{what}: {len(at):,} (first at {rows.place(at[0])})." for what, at in changes.items()]
    counts = None if rows.counts is None else rows.counts[list(kept.values())]
    return Embedding(list(kept), matrix[: len(kept)], counts, rows.text_length, rows.notes + notes)
