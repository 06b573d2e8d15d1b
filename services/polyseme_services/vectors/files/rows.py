"""Collecting the rows of a vector file, with the checks that all formats share."""

from collections import defaultdict

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.model import Embedding

MOST_DIMENSIONS = 20_000
_SMALLEST_SQUARED_LENGTH = np.finfo(np.float32).tiny


class VectorRows:
    """Collects the usable rows of a vector file, and counts those that it drops or renames.

    `seen` counts every row that was offered, and readers may add their own remarks to `notes`.
    """

    def __init__(self, source: Source) -> None:
        """Start with no rows, for the file `source`, which errors will name."""
        self.seen = 0
        self.notes: list[str] = []
        self._source = source
        self._counts: dict[str, int] = {}
        self._numbers = bytearray()
        self._changes: dict[str, list[str]] = defaultdict(list)

    def add(self, place: str, token: bytes, vector: Floats, count: int = 0) -> None:
        """Keep one word and its vector, unless the word is empty or repeated, or the vector zero.

        Spaces in the word become underscores, and bytes that are not UTF-8 become escapes.

        Args:
            place: Where the row is, such as "line 7", for notes and errors.
            token: The word's bytes.
            vector: Its float32 vector, shape (d,).
            count: Its count in the training text, if the format gives one.

        Raises:
            BadFileError: The vector's length is not finite.
        """
        self.seen += 1
        joined = b"_".join(token.split())
        # Escapes keep apart two words that were cut inside different characters.
        word = joined.decode(errors="backslashreplace")
        with np.errstate(all="ignore"):
            squared_length = vector @ vector
        if not np.isfinite(squared_length):
            raise self._source.error(
                place, f"the vector of {quoted(word)} holds a NaN, an infinity or a huge number."
            )
        if not word:
            self._changes["Rows without a word, dropped"].append(place)
        elif squared_length < _SMALLEST_SQUARED_LENGTH:
            self._changes["Zero vectors, dropped"].append(place)
        elif word in self._counts:
            self._changes["Repeated words, dropped after the first"].append(place)
        else:
            if word.encode() != joined:
                self._changes["Words with broken UTF-8, renamed with \\x escapes"].append(place)
            if joined != token:
                self._changes["Words with spaces, renamed with _"].append(place)
            self._counts[word] = count
            self._numbers += vector.tobytes()

    def embedding(self, tokens: int | None = None) -> Embedding:
        """Return the kept rows as an embedding, with notes on what was dropped or renamed.

        `tokens` is the length of the training text. Without it, the embedding has no counts.

        Raises:
            BadFileError: Fewer than two rows were kept.
        """
        if len(self._counts) < 2:
            raise BadFileError(
                f"{self._source.name}: a model needs two words with non-zero vectors; "
                f"found {len(self._counts)}."
            )
        changes = [f"{what}: {len(at):,} (first at {at[0]})." for what, at in self._changes.items()]
        return Embedding(
            words=list(self._counts),
            matrix=np.frombuffer(self._numbers, np.float32).reshape(len(self._counts), -1),
            counts=np.array(list(self._counts.values())) if tokens else None,
            tokens=tokens,
            notes=[*self.notes, *changes],
        )
