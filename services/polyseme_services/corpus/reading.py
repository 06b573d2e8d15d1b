"""The task that reads a group of a corpus's files, and saves their text as batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from polyseme.errors import BadFileError
from polyseme_services.corpus.batches import BATCH_BYTES, SavedBatch, TextBatch
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.text.documents.archives.unpacking import documents_in
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.reading import read_passages
from polyseme_services.vectors.files.reading import holds_vectors

_GROUP_BYTES = 1 << 22
_USUAL_GROUPS = 100
_SAMPLE_STRETCH = 5_000  # characters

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
