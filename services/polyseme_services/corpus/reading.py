"""The task that reads a group of a corpus's files, and saves their text as batches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from polyseme.errors import BadFileError
from polyseme_services.corpus.batches import BATCH_BYTES, SavedBatch, TextBatch
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress
from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.vectors.files.reading import holds_vectors

_GROUP_BYTES = 1 << 22
_USUAL_GROUPS = 100
_SAMPLE_STRETCH = 5_000
"""The characters in each stretch of a sample."""

FileGroup = tuple[int, list[Source]]
"""The number of a group of files, and the files, which one task reads."""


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
    group: FileGroup,
    scratch: Path,
    text_field: str,
    sample_size: int,
    is_alone: bool,
    progress: Progress,
) -> SavedBatches:
    """Read a group of files, and save their text in `scratch` as batches.

    `text_field` names the field to read of records, and `is_alone` says that the corpus has only
    one file. A document that cannot be read to its end is left out altogether. The result's sample
    has about `sample_size` characters, from the first batch.
    """
    (number, sources), saved, batch = group, SavedBatches(), TextBatch()

    def save(full: TextBatch) -> None:
        """Write a batch, and take the sample from it if it is the first."""
        saved.sample = saved.sample if saved.batches else _sample_text(full, sample_size)
        saved.batches.append(SavedBatch(scratch / f"{number}.{len(saved.batches)}.npz"))
        full.save(saved.batches[-1].path)

    def report(done: int, _: str, fraction: float, /, **__: float) -> None:
        """Report the fraction read of one file, after `done` others, as that of the whole group."""
        progress("reading text", (done + fraction) / len(sources))

    for done, source in enumerate(sources):
        file = Unpacker(source, scratch, saved.faults, holds_vectors, is_alone)
        for document in file.documents(partial(report, done)):
            batches, entries, faults = len(saved.batches), len(batch), FaultTally()
            try:
                passages = read_passages(document, text_field, faults)
                while batch.add(len(saved.files), passages):
                    save(batch)
                    batch = TextBatch()
            except BadFileError as error:
                saved.faults.refuse(error)
                if len(saved.batches) > batches:
                    batch = TextBatch.load(saved.batches[batches].path)
                    del saved.batches[batches:]
                batch.truncate(entries)
            else:
                batch.end_file()
                saved.faults.include(faults)
                if len(batch) > entries or len(saved.batches) > batches:
                    saved.files.append(document.source.name)
    if batch.utf8:
        save(batch)
    return saved


def _sample_text(batch: TextBatch, size: int) -> str:
    """Return about `size` characters of a batch, in stretches spread evenly through it."""
    step = -(-len(batch) // max(size // _SAMPLE_STRETCH, 1))
    starts = range(0, len(batch), step)
    texts = []
    for start in starts:
        room = size // len(starts) + 1
        for _, passage in batch.passages(start, start + step):
            texts.append(passage.text[:room].strip())
            if (room := room - len(passage.text)) <= 0:
                break
    return "\n".join(texts)
