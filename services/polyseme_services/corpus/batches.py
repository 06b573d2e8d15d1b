"""A batch of a corpus's text, of a bounded size, which later becomes one shard."""

from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme_services.runtime.arrays import Ints
from polyseme_services.text.documents.markup.wiki import article_prose
from polyseme_services.text.documents.passages import Passage, WikiArticle

BATCH_BYTES = 1 << 25
_WIKI_ARTICLE = 2
"""The kind of an entry that is an article in wiki markup. That of a passage is its `runs_on`."""


class TextBatch:
    """Passages of text in one UTF-8 buffer, with a table of where each came from."""

    def __init__(self) -> None:
        self.utf8 = bytearray()
        self._rows = array("q")

    @property
    def table(self) -> Ints:
        """A row for each passage: its end in `utf8`, its file's number, its place and its kind.

        The place is the line, or minus the page, or 0 if there is neither. The kind is 1 if the
        passage runs on into the next, `_WIKI_ARTICLE` for wiki markup, and otherwise 0.
        """
        return np.reshape(self._rows, (-1, 4))

    def add(self, file: int, passages: Iterable[Passage | WikiArticle]) -> bool:
        """Append passages or wiki articles from the file with this number, each with a line break.

        No-break spaces become ordinary ones.

        Returns:
            True if it stopped early, at the end of a sentence, because the batch has reached
            `BATCH_BYTES`.
        """
        utf8, rows = self.utf8, self._rows
        for passage in passages:
            utf8 += f"{passage.text}\n".replace("\xa0", " ").encode(errors="replace")
            if isinstance(passage, WikiArticle):
                rows.fromlist([len(utf8), file, passage.line, _WIKI_ARTICLE])
            else:
                rows.fromlist([len(utf8), file, -passage.page or passage.line, passage.runs_on])
            if len(utf8) + 8 * len(rows) >= BATCH_BYTES and rows[-1] != 1:
                return True
        return False

    def __len__(self) -> int:
        return len(self._rows) // 4

    def end_file(self) -> None:
        """Make sure that the last passage does not run on into the next file."""
        if self._rows and self._rows[-1] == 1:
            self._rows[-1] = 0

    def truncate(self, count: int) -> None:
        """Remove all but the first `count` entries."""
        del self._rows[4 * count :], self.utf8[self._rows[-4] if count else 0 :]

    def passages(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Passage]]:
        """Yield the file number and passage of each entry from `start` up to `stop`.

        A wiki article loses its markup, and yields a passage for each of its lines of prose.
        """
        table = self.table
        begin = table[start - 1, 0] if start else 0
        for end, file, line, kind in table[start:stop].tolist():
            text, begin = self.utf8[begin:end].decode(), end
            if kind == _WIKI_ARTICLE:
                yield from ((file, passage) for passage in article_prose(WikiArticle(line, text)))
            else:
                yield file, Passage(line, text, bool(kind))

    def save(self, path: Path) -> None:
        """Write the batch's text and table to an .npz file."""
        np.savez(path, utf8=np.frombuffer(self.utf8, np.uint8), table=self.table)

    @classmethod
    def load(cls, path: Path) -> "TextBatch":
        """Load a batch that `save` wrote."""
        batch = cls()
        with np.load(path) as arrays:
            batch.utf8 += arrays["utf8"].data
            batch._rows.frombytes(arrays["table"].tobytes())
        return batch

    @classmethod
    def load_prose(cls, path: Path) -> "TextBatch":
        """Load a batch that `save` wrote, with any wiki articles in it converted to prose."""
        stored, prose = cls.load(path), cls()
        if _WIKI_ARTICLE not in stored.table[:, 3]:
            return stored
        for file, passage in stored.passages():
            prose.add(file, [passage])
        return prose


class SavedBatch(NamedTuple):
    """A batch on disk, and the number in the whole corpus of the file that it numbers 0."""

    path: Path
    first_file: int = 0
