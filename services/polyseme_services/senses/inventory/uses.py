"""The sampled uses of each lemma, which an inventory keeps if its senses were found in them."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.inventory.entries import Example
from polyseme_services.senses.inventory.packing import packed, unpacked
from polyseme_services.senses.inventory.rows import Rows, compact_json, writing

USES = "uses.sqlite"

_SCHEMA = "CREATE TABLE uses (lemma TEXT PRIMARY KEY, sentences TEXT, vectors BLOB);"


class UseRow(NamedTuple):
    """A lemma's uses as they are stored: their sentences as JSON, and their `packed` vectors."""

    lemma: str
    sentences: str
    vectors: bytes

    @classmethod
    def of(cls, lemma: str, sentences: Sequence[Example], vectors: Floats) -> "UseRow":
        """Prepare the row for some sentences, and their uses' unit vectors of shape (uses, d)."""
        even = np.pad(vectors, [(0, 0), (0, vectors.shape[1] % 2)])
        return cls(lemma, compact_json(sentences), packed(even).tobytes())


@contextmanager
def writing_uses(folder: Path) -> Iterator[Callable[[Sequence[UseRow]], object]]:
    """Yield a function that adds rows to a new file of uses in `folder`."""
    with writing(folder / USES, _SCHEMA) as file:
        yield lambda rows: file.executemany("INSERT INTO uses VALUES (?, ?, ?)", rows)


class UseFile:
    """Reads the uses in a folder. Where it has no such file, no lemma has any."""

    def __init__(self, folder: Path) -> None:
        self._rows = Rows(folder / USES) if (folder / USES).exists() else None

    def sentences(self, lemma: str) -> list[Example]:
        """Return the sentences of a lemma's uses, in the order that a `Sense` counts them."""
        rows = self._rows.select("sentences FROM uses WHERE lemma = ?", lemma) if self._rows else []
        return [Example(*fields) for (text,) in rows for fields in json.loads(text)]

    def vectors(self, lemma: str) -> Floats:
        """Return the unit vectors of the uses of a lemma that has some, shape (uses, d)."""
        assert self._rows
        query = "json_array_length(sentences), vectors FROM uses WHERE lemma = ?"
        [(count, data)] = self._rows.select(query, lemma)
        return unpacked(np.frombuffer(data, np.uint8).reshape(count, -1))
