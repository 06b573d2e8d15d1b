"""Files cut, or gathered, into batches of text that each become a shard."""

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
_STRETCH = 5_000  # characters
_PAGE = 2  # In the place of runs_on.

Group = list[tuple[int, Source]]
"""Files that one task reads, each with its number."""


class TextBatch:
    """Passages in one buffer."""

    def __init__(self) -> None:
        self.utf8 = bytearray()
        self._rows = array("q")

    @property
    def table(self) -> Ints:
        """For each passage: where it ends in `utf8`, its file, its line, and if it runs on."""
        return np.reshape(self._rows, (-1, 4))

    def add(self, file: int, passage: Passage | Page) -> None:
        self.utf8 += f"{passage.text}\n".replace("\xa0", " ").encode(errors="replace")
        kind = _PAGE if isinstance(passage, Page) else passage.runs_on
        self._rows.extend((len(self.utf8), file, passage.line, kind))

    def is_full(self) -> bool:
        return len(self.utf8) + 8 * len(self._rows) >= BATCH_BYTES and self._rows[-1] != 1

    def passages(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Passage]]:
        """Each with its file, and with pages turned into prose."""
        table = self.table
        begin = table[start - 1, 0] if start else 0
        for end, file, line, kind in table[start:stop].tolist():
            text, begin = self.utf8[begin:end].decode(), end
            if kind == _PAGE:
                yield from ((file, passage) for passage in page_prose(Page(line, text)))
            else:
                yield file, Passage(line, text, bool(kind))

    def save(self, path: Path) -> None:
        np.savez(path, utf8=np.frombuffer(self.utf8, np.uint8), table=self.table)

    @classmethod
    def load_prose(cls, path: Path) -> "TextBatch":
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
    batches: list[Path] = field(default_factory=list)
    sample: str = ""
    faults: FaultTally = field(default_factory=FaultTally)


def file_groups(sources: Sequence[Source]) -> list[Group]:
    """Small enough to keep many cores busy and, in a large corpus, large enough to fill a batch."""
    groups: list[Group] = []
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
    group: Group, scratch: Path, text_field: str, sample_size: int, progress: Progress
) -> SavedBatches:
    reading = SavedBatches()
    for number, batch in enumerate(_batches(group, text_field, reading.faults, progress)):
        reading.sample = reading.sample or _sample(batch, sample_size)
        reading.batches.append(scratch / f"{group[0][0]}.{number}.npz")
        batch.save(reading.batches[-1])
    return reading


def _batches(
    group: Group, text_field: str, faults: FaultTally, progress: Progress
) -> Iterator[TextBatch]:
    batch = TextBatch()
    for done, (number, source) in enumerate(group):

        def report(_: str, fraction: float, /, done: float = done, **__: float) -> None:
            progress("reading text", (done + fraction) / len(group))

        for passage in read_passages(source, text_field, faults, report, holds_vectors):
            batch.add(number, passage)
            if batch.is_full():
                yield batch
                batch = TextBatch()
    if batch.utf8:
        yield batch


def _sample(batch: TextBatch, size: int) -> str:
    """About `size` characters, in stretches from all through a batch."""
    step = -(-len(batch.table) // max(size // _STRETCH, 1))
    starts = range(0, len(batch.table), step)
    texts = []
    for start in starts:
        room = size // len(starts) + 1
        for _, passage in batch.passages(start, start + step):
            texts.append(passage.text[:room].strip())
            if (room := room - len(passage.text)) <= 0:
                break
    return "\n".join(texts)
