"""The words of a large model, memory-mapped from its files so that all processes share them.

A list and a dictionary would take each process 170 bytes a word.
"""

import json
import mmap
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, overload

import numpy as np

from polyseme_services.text.spelling import folded

WORDS_FILE = "words.json"
TABLE_FILE = "words.npy"
MOST_WORDS_WITHOUT_TABLE = 200_000


def write_words(folder: Path, words: Sequence[str]) -> None:
    """Save a model's words as a JSON list with one word on each line.

    A large vocabulary also gets the table that `MappedWords` reads, of shape (3, words + 1). Its
    rows hold the byte offset of each word's line, the start of each hash bucket in the third row,
    and the words' row numbers sorted by bucket.
    """
    text = json.dumps(list(words), ensure_ascii=False, indent=0).encode()
    (folder / WORDS_FILE).write_bytes(text)
    if (count := len(words)) > MOST_WORDS_WITHOUT_TABLE:
        line_starts = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
        buckets = np.fromiter((_bucket(word, count) for word in words), np.int64, count)
        rows = np.argsort(buckets, kind="stable")
        bucket_starts = np.searchsorted(buckets[rows], np.arange(count + 1))
        np.save(folder / TABLE_FILE, np.array([line_starts, bucket_starts, np.append(rows, 0)]))


def read_words(folder: Path) -> Sequence[str]:
    """Return the words saved in `folder`: memory-mapped if they have a table, or else a list."""
    if (folder / TABLE_FILE).exists():
        return MappedWords(folder)
    return json.loads((folder / WORDS_FILE).read_bytes())


class MappedWords(Sequence[str]):
    """A read-only list of a model's words, each decoded from the mapped file when asked for."""

    def __init__(self, folder: Path) -> None:
        """Memory-map the words and the hash table that `write_words` saved in `folder`."""
        with (folder / WORDS_FILE).open("rb") as file:
            self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        table = np.load(folder / TABLE_FILE, mmap_mode="r")
        self._line_starts, self._bucket_starts, self._rows = (part.data for part in table)
        self._row_range = range(table.shape[1] - 1)

    def __len__(self) -> int:
        return len(self._row_range)

    def __iter__(self) -> Iterator[str]:
        return map(self._word, self._row_range)

    @overload
    def __getitem__(self, rows: int) -> str: ...

    @overload
    def __getitem__(self, rows: slice) -> list[str]: ...

    def __getitem__(self, rows: Any) -> Any:
        """Return the word in one row, or a list of the words in a slice of rows."""
        found = self._row_range[rows]
        return list(map(self._word, found)) if isinstance(found, range) else self._word(found)

    def bucket_rows(self, word: str) -> memoryview:
        """Return the rows in a word's hash bucket, in ascending order.

        They include every word with the same `folded` spelling, and perhaps a few unrelated ones.
        """
        bucket = _bucket(word, len(self))
        return self._rows[self._bucket_starts[bucket] : self._bucket_starts[bucket + 1]]

    def _word(self, row: int) -> str:
        """Decode the word in a row from its line of the JSON file. Only escapes need the parser."""
        line = self._text[self._line_starts[row] : self._line_starts[row + 1]].rstrip(b",\n")
        return json.loads(line) if b"\\" in line else line[1:-1].decode()


class MappedRows(Mapping[str, int]):
    """A read-only dictionary from a spelling to the first row whose word is spelt so.

    Args:
        words: The model's words, whose hash table answers the look-ups.
        spelling: Turns a word into its key: `str` for the word as it is, or `folded`.
    """

    def __init__(self, words: MappedWords, spelling: Callable[[str], str]) -> None:
        self._words, self._spelling = words, spelling

    def __getitem__(self, word: str) -> int:
        """Return the first row whose word has this spelling, or raise `KeyError`."""
        if (row := self.get(word)) is None:
            raise KeyError(word)
        return row

    def __contains__(self, word: Any) -> bool:
        return self.get(word) is not None

    def get(self, word: str, default: Any = None) -> Any:
        """Return the first row whose word has this spelling, or `default` if there is none.

        Most words that are asked for are absent, so this avoids the cost of `KeyError`.
        """
        for row in self._words.bucket_rows(word):
            if self._spelling(self._words[row]) == word:
                return row
        return default

    def __iter__(self) -> Iterator[str]:
        """Iterate over the distinct spellings, in the order of their first rows."""
        return iter(dict.fromkeys(map(self._spelling, self._words)))

    def __len__(self) -> int:
        """Count the distinct spellings, which takes a pass over all the words."""
        return sum(1 for _ in self)


def _bucket(word: str, count: int) -> int:
    """Return which of `count` hash buckets a word is in, whatever its case and spacing."""
    return zlib.crc32(folded(word).encode(errors="replace")) % count
