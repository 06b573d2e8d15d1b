"""The checks that every row of a vector file passes, whatever its format."""

from collections import defaultdict

import numpy as np

from polyseme.errors import BadFileError, quoted
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.vectors.model import Embedding

MOST_DIMENSIONS = 20_000
_SMALLEST_SQUARE = np.finfo(np.float32).tiny


class Rows:
    """Collects usable rows, and counts what it drops or renames."""

    def __init__(self, source: Source) -> None:
        self.seen = 0
        self.notes: list[str] = []
        self._source = source
        self._counts: dict[str, int] = {}
        self._numbers = bytearray()
        self._changes: dict[str, list[str]] = defaultdict(list)

    def add(self, place: str, token: bytes, vector: Floats, count: int = 0) -> None:
        self.seen += 1
        joined = b"_".join(token.split())
        # Escapes keep apart two words that were cut inside different characters.
        word = joined.decode(errors="backslashreplace")
        with np.errstate(all="ignore"):
            square = vector @ vector
        if not np.isfinite(square):
            raise self._source.error(
                place, f"the vector of {quoted(word)} holds a NaN, an infinity or a huge number."
            )
        if not word:
            self._changes["Rows without a word, dropped"].append(place)
        elif square < _SMALLEST_SQUARE:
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
        """`tokens` is the length of the training text, for formats that give counts."""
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
