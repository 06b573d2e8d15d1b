"""Reading files into batches of text of a bounded size, each of which becomes one shard."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.errors import BadFileError
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.text.documents.archives.unpacking import documents_in
from polyseme_services.text.documents.markup.wiki import Page, page_prose
from polyseme_services.text.documents.passages import FaultTally, Passage
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.vectors.files.reading import holds_vectors

BATCH_BYTES = 1 << 25
_GROUP_BYTES = 1 << 22
_USUAL_GROUPS = 100
_SAMPLE_STRETCH = 5_000  # characters
_PAGE = 2  # The kind of a wiki page. The kind of a passage is its runs_on, 0 or 1.

FileGroup = tuple[int, list[Source]]
"""The number of a group of files, and the files, which one task reads."""


class TextBatch:
    """Passages of text in one UTF-8 buffer, with a table of where each came from."""

    def __init__(self) -> None:
        self.utf8 = bytearray()
        self._rows = array("q")

    @property
    def table(self) -> Ints:
        """A row for each passage: its end in `utf8`, its file's number, its place and its kind.

        The place is the line, or minus the page, or 0 if there is neither. The kind is 1 if the
        passage runs on into the next, `_PAGE` for wiki markup, and otherwise 0.
        """
        return np.reshape(self._rows, (-1, 4))

    def add(self, file: int, passages: Iterable[Passage | Page]) -> bool:
        """Append passages or wiki pages from the file with this number, each with a line break.

        No-break spaces become ordinary ones.

        Returns:
            True if it stopped early, at the end of a sentence, because the batch has reached
            `BATCH_BYTES`.
        """
        utf8, rows = self.utf8, self._rows
        for passage in passages:
            utf8 += f"{passage.text}\n".replace("\xa0", " ").encode(errors="replace")
            if isinstance(passage, Page):
                rows.fromlist([len(utf8), file, passage.line, _PAGE])
            else:
                rows.fromlist([len(utf8), file, -passage.page or passage.line, passage.runs_on])
            if len(utf8) + 8 * len(rows) >= BATCH_BYTES and rows[-1] != 1:
                return True
        return False

    def has_file(self, file: int) -> bool:
        """Tell whether the last passage is from the file with this number."""
        return bool(self._rows) and self._rows[-3] == file

    def end_file(self) -> None:
        """Make sure that the last passage does not run on into the next file."""
        if self._rows and self._rows[-1] == 1:
            self._rows[-1] = 0

    def keep_files(self, count: int) -> None:
        """Remove the passages of all but the first `count` files."""
        rows = bisect_left(range(len(self._rows) // 4), count, key=lambda n: self._rows[4 * n + 1])
        del self._rows[4 * rows :], self.utf8[self._rows[-4] if rows else 0 :]

    def passages(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Passage]]:
        """Yield the file number and passage of each entry from `start` up to `stop`.

        A wiki page is stripped of its markup, and yields a passage for each of its lines of prose.
        """
        table = self.table
        begin = table[start - 1, 0] if start else 0
        for end, file, line, kind in table[start:stop].tolist():
            text, begin = self.utf8[begin:end].decode(), end
            if kind == _PAGE:
                yield from ((file, passage) for passage in page_prose(Page(line, text)))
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
        """Load a batch that `save` wrote, with any wiki pages in it converted to prose."""
        stored, prose = cls.load(path), cls()
        if _PAGE not in stored.table[:, 3]:
            return stored
        for file, passage in stored.passages():
            prose.add(file, [passage])
        return prose


class SavedBatch(NamedTuple):
    """A batch on disk, and the number in the whole corpus of the file that it numbers 0."""

    path: Path
    first_file: int = 0


@dataclass
class SavedBatches:
    """What reading some files gave: batches, their documents' names, a sample, and the faults."""

    batches: list[SavedBatch] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    sample: str = ""
    faults: FaultTally = field(default_factory=FaultTally)


def file_groups(sources: Sequence[Source]) -> list[FileGroup]:
    """Divide the files, in order, into groups of similar size that are read by one task each.

    The groups are small enough to keep many cores busy and, in a large corpus, large enough to fill
    a batch.
    """
    groups: list[FileGroup] = []
    sizes = [source.path.stat().st_size for source in sources]
    size = enough = min(max(sum(sizes) // _USUAL_GROUPS, _GROUP_BYTES), BATCH_BYTES * 3 // 4)
    for number, source in enumerate(sources):
        if size >= enough:
            groups.append((len(groups), []))
            size = 0
        groups[-1][1].append(source)
        size += sizes[number]
    return groups


def write_batches(
    group: FileGroup, scratch: Path, text_field: str, sample_size: int, progress: Progress
) -> SavedBatches:
    """Read a group of files, and save their text in `scratch` as batches.

    `text_field` names the field to read of records. A document that cannot be read to its end is
    left out altogether. The result's sample has about `sample_size` characters, from the first
    batch.
    """
    (number, sources), saved, batch = group, SavedBatches(), TextBatch()

    def save(full: TextBatch) -> None:
        """Write a batch, and take the sample from it if it is the first."""
        saved.sample = saved.sample if saved.batches else _sample_text(full, sample_size)
        saved.batches.append(SavedBatch(scratch / f"{number}.{len(saved.batches)}.npz"))
        full.save(saved.batches[-1].path)

    for document, report in _documents(sources, scratch, saved.faults, progress):
        file, batches_before, faults = len(saved.files), len(saved.batches), FaultTally()
        try:
            passages = read_passages(document, text_field, faults, report, holds_vectors)
            while batch.add(file, passages):
                save(batch)
                batch = TextBatch()
        except BadFileError as error:
            saved.faults.refuse(error)
            if len(saved.batches) > batches_before:
                batch = TextBatch.load(saved.batches[batches_before].path)
                del saved.batches[batches_before:]
            batch.keep_files(file)
        else:
            batch.end_file()
            saved.faults.include(faults)
            if batch.has_file(file) or len(saved.batches) > batches_before:
                saved.files.append(document.name)
    if batch.utf8:
        save(batch)
    return saved


def _documents(
    sources: Sequence[Source], scratch: Path, faults: FaultTally, progress: Progress
) -> Iterator[tuple[Source, Progress]]:
    """Yield each document in some files, with the `Progress` for its reader to report to."""
    for done, source in enumerate(sources):

        def report(_: str, fraction: float, /, done: float = done, **__: float) -> None:
            """Report the fraction read of one file as progress through the whole group."""
            progress("reading text", (done + fraction) / len(sources))

        for document in documents_in(source, scratch, faults, report):
            yield document, report if document is source else silent


def _sample_text(batch: TextBatch, size: int) -> str:
    """Return about `size` characters of a batch, in stretches spread evenly through it."""
    step = -(-len(batch.table) // max(size // _SAMPLE_STRETCH, 1))
    starts = range(0, len(batch.table), step)
    texts = []
    for start in starts:
        room = size // len(starts) + 1
        for _, passage in batch.passages(start, start + step):
            texts.append(passage.text[:room].strip())
            if (room := room - len(passage.text)) <= 0:
                break
    return "\n".join(texts)
