"""Running the tasks of tagging, and writing their results in order as they come."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pyarrow as pa

from polyseme_services.corpus.reading import file_groups
from polyseme_services.encoders.loading import STATIC
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.tagging.tables import writing_tags
from polyseme_services.senses.tagging.tasks import BATCH_LENGTH, Tagger, read_batches
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.reading import can_read_in_process

_KEPT_SECONDS = 7 * 24 * 3600
"""For how long the finished batches of a job that was cut off wait for it to be started again."""


def tag_files(
    sources: Sequence[Source],
    tagger: Tagger,
    text_field: str,
    language: str,
    output: tuple[Path, str],
    scratch: Path,
    compute: Compute,
    progress: Callable[[float], None],
) -> tuple[int, list[str]]:
    """Tag files into the `output`, a path and a format. Return the number of tags, and notes.

    The files are read while earlier ones are tagged, so neither the text nor the tags are ever all
    in memory. `progress` is told the share that is done.

    Raises:
        BadFileError: No file gives any text.
    """
    _forget_old(tagger.kept)
    groups, faults, count, kept = file_groups(sources), FaultTally(), 0, list[Path]()
    sizes = [sum(one.path.stat().st_size for one in files) or 1 for _, files in groups]
    waiting_batches, done = deque[tuple[Path, float]](), 0.0
    is_alone = len(sources) == 1
    read = partial(
        read_batches, scratch=scratch, text_field=text_field, language=language, is_alone=is_alone
    )

    def batches(found: Iterator[tuple[list[Path], FaultTally]]) -> Iterator[Path]:
        """Yield each group's batches, and note each one's share of all the work."""
        for size, (paths, left_out) in zip(sizes, found, strict=True):
            faults.include(left_out)
            for path in paths:
                waiting_batches.append((path, size / sum(sizes) / len(paths)))
                yield path

    prefers_gpus = tagger.encoder != STATIC
    with closing(compute.tasks(prefers_gpus)) as tasks, writing_tags(*output) as write:
        tagged: Iterator[tuple[pa.Table, Path]]
        # A little text is done before other processes would have started.
        if sum(sizes) <= 2 * BATCH_LENGTH and all(map(can_read_in_process, sources)):
            tagged = map(partial(tagger.tag, is_alone=True), batches(map(read, groups)))
        else:
            stream = partial(tasks.stream, waiting=lambda: progress(done))
            tagged = stream(tagger.tag, batches(stream(read, groups)))
        for table, path in tagged:
            write(table)
            batch, share = waiting_batches.popleft()
            batch.unlink()
            kept.append(path)
            count += len(table)
            progress(done := done + share)
    if not kept:
        raise faults.nothing_read([source.name for source in sources], faults.notes())
    for path in kept:
        path.unlink(missing_ok=True)
    return count, faults.notes()


def _forget_old(kept: Path) -> None:
    """Create the folder of finished batches, and delete those that nobody came back for."""
    kept.mkdir(parents=True, exist_ok=True)
    for path in kept.iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()
