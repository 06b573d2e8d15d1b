"""The words of a large model, mapped from its files, so that every process shares them.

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

WORDS, TABLE = "words.json", "words.npy"
MOST_WORDS_WITHOUT_TABLE = 200_000


def write_words(folder: Path, words: Sequence[str]) -> None:
    """As JSON, one word a line. For many, also where each line starts, and a hash table."""
    text = json.dumps(list(words), ensure_ascii=False, indent=0).encode()
    (folder / WORDS).write_bytes(text)
    if (count := len(words)) > MOST_WORDS_WITHOUT_TABLE:
        line_starts = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
        buckets = np.fromiter((_bucket(word, count) for word in words), np.int64, count)
        rows = np.argsort(buckets, kind="stable")
        bucket_starts = np.searchsorted(buckets[rows], np.arange(count + 1))
        np.save(folder / TABLE, np.array([line_starts, bucket_starts, np.append(rows, 0)]))


class MappedWords(Sequence[str]):
    def __init__(self, folder: Path) -> None:
        with (folder / WORDS).open("rb") as file:
            self._text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        table = np.load(folder / TABLE, mmap_mode="r")
        self._line_starts, self._bucket_starts, self._rows = (part.data for part in table)
        self._all = range(table.shape[1] - 1)

    def __len__(self) -> int:
        return len(self._all)

    def __iter__(self) -> Iterator[str]:
        return map(self._word, self._all)

    @overload
    def __getitem__(self, rows: int) -> str: ...

    @overload
    def __getitem__(self, rows: slice) -> list[str]: ...

    def __getitem__(self, rows: Any) -> Any:
        found = self._all[rows]
        return list(map(self._word, found)) if isinstance(found, range) else self._word(found)

    def alike(self, word: str) -> memoryview:
        """The rows, ascending, of all the words that fold as this does, and of a few others."""
        bucket = _bucket(word, len(self))
        return self._rows[self._bucket_starts[bucket] : self._bucket_starts[bucket + 1]]

    def _word(self, row: int) -> str:
        line = self._text[self._line_starts[row] : self._line_starts[row + 1]].rstrip(b",\n")
        return json.loads(line) if b"\\" in line else line[1:-1].decode()


class MappedRows(Mapping[str, int]):
    """From what `spelling` makes of a word to the first such word's row."""

    def __init__(self, words: MappedWords, spelling: Callable[[str], str]) -> None:
        self._words, self._spelling = words, spelling

    def __getitem__(self, word: str) -> int:
        if (row := self.get(word)) is None:
            raise KeyError(word)
        return row

    def __contains__(self, word: Any) -> bool:
        return self.get(word) is not None

    def get(self, word: str, default: Any = None) -> Any:
        """Most words that are asked for are absent, so this raises nothing."""
        for row in self._words.alike(word):
            if self._spelling(self._words[row]) == word:
                return row
        return default

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(map(self._spelling, self._words)))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _bucket(word: str, count: int) -> int:
    return zlib.crc32(folded(word).encode(errors="replace")) % count
