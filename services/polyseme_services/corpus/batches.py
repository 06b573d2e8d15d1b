"""Reading files into batches of text of a bounded size, each of which becomes one shard."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents.passages import FaultTally, Passage
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.text.documents.wiki import Page, page_prose
from polyseme_services.vectors.files.reading import holds_vectors

BATCH_BYTES = 1 << 25
_GROUP_BYTES = 1 << 22
_USUAL_GROUPS = 100
_SAMPLE_STRETCH = 5_000  # characters
_PAGE = 2  # The kind of a wiki page. The kind of a passage is its runs_on, 0 or 1.

FileGroup = list[tuple[int, Source]]
"""The files that one task reads, each with its number among the corpus's files."""


class TextBatch:
    """Passages of text in one UTF-8 buffer, with a table of where each came from."""

    def __init__(self) -> None:
        self.utf8 = bytearray()
        self._rows = array("q")

    @property
    def table(self) -> Ints:
        """A row for each passage: its end in `utf8`, its file's number, its line and its kind.

        The kind is 1 if the passage runs on into the next, `_PAGE` for wiki markup, and otherwise
        0.
        """
        return np.reshape(self._rows, (-1, 4))

    def add(self, file: int, passage: Passage | Page) -> None:
        """Append a passage or a wiki page from the file with this number, and a line break.

        No-break spaces become ordinary ones.
        """
        self.utf8 += f"{passage.text}\n".replace("\xa0", " ").encode(errors="replace")
        kind = _PAGE if isinstance(passage, Page) else passage.runs_on
        self._rows.extend((len(self.utf8), file, passage.line, kind))

    def is_full(self) -> bool:
        """Tell whether the batch has reached `BATCH_BYTES`, and does not end within a sentence."""
        return len(self.utf8) + 8 * len(self._rows) >= BATCH_BYTES and self._rows[-1] != 1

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
    def load_prose(cls, path: Path) -> "TextBatch":
        """Load a batch that `save` wrote, with any wiki pages in it converted to prose."""
        stored, prose = cls(), cls()
        with np.load(path) as arrays:
            stored.utf8 += arrays["utf8"].data
            stored._rows.frombytes(arrays["table"].tobytes())
        if _PAGE not in stored.table[:, 3]:
            return stored
        for file, passage in stored.passages():
            prose.add(file, passage)
        return prose


@dataclass
class SavedBatches:
    """What reading some files gave: the saved batches' paths, a sample of text, and the faults."""

    batches: list[Path] = field(default_factory=list)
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
            groups.append([])
            size = 0
        groups[-1].append((number, source))
        size += sizes[number]
    return groups


def write_batches(
    group: FileGroup, scratch: Path, text_field: str, sample_size: int, progress: Progress
) -> SavedBatches:
    """Read a group of files, and save their text in `scratch` as batches.

    `text_field` names the field to read of records. The result's sample has about `sample_size`
    characters, from the first batch that has any text.
    """
    saved = SavedBatches()
    for number, batch in enumerate(_read_batches(group, text_field, saved.faults, progress)):
        saved.sample = saved.sample or _sample_text(batch, sample_size)
        saved.batches.append(scratch / f"{group[0][0]}.{number}.npz")
        batch.save(saved.batches[-1])
    return saved


def _read_batches(
    group: FileGroup, text_field: str, faults: FaultTally, progress: Progress
) -> Iterator[TextBatch]:
    """Yield the text of a group of files in batches, of which all but the last are full."""
    batch = TextBatch()
    for done, (number, source) in enumerate(group):

        def report(_: str, fraction: float, /, done: float = done, **__: float) -> None:
            """Report the fraction read of one file as progress through the whole group."""
            progress("reading text", (done + fraction) / len(group))

        for passage in read_passages(source, text_field, faults, report, holds_vectors):
            batch.add(number, passage)
            if batch.is_full():
                yield batch
                batch = TextBatch()
    if batch.utf8:
        yield batch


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
