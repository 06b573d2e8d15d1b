"""The tasks of tagging: reading files into batches of text, and tagging one batch."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pyarrow as pa

from polyseme_services.corpus.reading import FileGroup
from polyseme_services.encoders.choice import choose_encoder
from polyseme_services.runtime.work import on_one_core, silent, without_collector
from polyseme_services.senses.disambiguation.disambiguator import Disambiguator
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.tagging.tables import COLUMNS, load_table, save_table
from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.whole_text import TextPart, read_parts
from polyseme_services.vectors.files.reading import holds_vectors
from polyseme_services.vectors.model import loaded_model

BATCH_LENGTH = 100_000
"""The characters in a batch, which keep a core busy for a few seconds."""
_CACHED_WORDS = 2_500
"""Each process keeps the senses of so many words. More would take memory, and save little time."""


def read_batches(
    group: FileGroup, scratch: Path, text_field: str, language: str, is_alone: bool
) -> tuple[list[Path], FaultTally]:
    """Save the text of a group of files in batches, and return those with what was left out.

    A batch is a file with a `TextPart` on each line. A document that cannot be read to its end is
    left out altogether. `is_alone` says that the user gave only one file.
    """
    (number, sources), faults = group, FaultTally()
    parts, batches, size = scratch / f"{number}.parts", list[Path](), BATCH_LENGTH
    for source in sources:
        for document in Unpacker(source, scratch, faults, holds_vectors, is_alone).documents(
            silent
        ):
            is_whole = False
            with parts.open("w+") as held:
                with faults.failing_alone(document.source.name):
                    for part in read_parts(
                        document, text_field, language, faults, BATCH_LENGTH // 2
                    ):
                        held.write(f"{len(part.text.strip())} {json.dumps(part)}\n")
                    is_whole = True
                held.seek(0)
                for length, _, line in (one.partition(" ") for one in held if is_whole):
                    if not int(length):
                        continue
                    if size >= BATCH_LENGTH:
                        batches.append(scratch / f"{number}.{len(batches)}.batch")
                        size = 0
                    with batches[-1].open("a") as batch:
                        batch.write(line)
                    size += int(length)
    return batches, faults


@dataclass(frozen=True)
class Tagger:
    """All that decides the tags of a text, and where finished batches are kept.

    Attributes:
        model: The model's folder.
        senses: A folder with its inventory, which no edit replaces.
        only: The lemmas to tag, or None for all that are ambiguous.
        is_local: Whether the job's caller is in its process, and so may name any encoder.
        kept: The folder of finished batches, from which a job that is started again takes them.
    """

    model: Path
    name: str
    senses: Path
    revision: int
    encoder: str
    only: frozenset[str] | None
    is_local: bool
    kept: Path

    def tag(self, batch: Path, is_alone: bool = False) -> tuple[pa.Table, Path]:
        """Return the tags of a batch, and the file that keeps them. It uses all cores if alone."""
        lines = batch.read_bytes()
        settings = repr([self.model, self.revision, self.encoder, sorted(self.only or ())])
        path = self.kept / f"{hashlib.sha256(settings.encode() + lines).hexdigest()}.arrow"
        try:
            return load_table(path), path
        except (FileNotFoundError, pa.ArrowInvalid):  # The latter is after a power cut.
            with on_one_core(not is_alone), without_collector(not is_alone):
                table = self._tags([TextPart(*json.loads(line)) for line in lines.splitlines()])
        save_table(unfinished := path.with_name(uuid4().hex), table)
        unfinished.replace(path)
        return table, path

    def _tags(self, parts: Sequence[TextPart]) -> pa.Table:
        """Tag some parts of documents."""
        model = loaded_model(self.model, self.name)
        inventory = model.derived(Inventory, model, self.senses, _CACHED_WORDS)
        disambiguator = model.derived(Disambiguator, inventory)
        encoder = choose_encoder(self.encoder, model, self.is_local, exactly=True)
        found = disambiguator.of_texts([part.text for part in parts], encoder, self.only)
        rows = []
        for (file, offset, _, starts, places), answers in zip(parts, found, strict=True):
            for one in answers:
                line, page = places[bisect_right(starts, one["start"]) - 1]
                place = file, line or None, page or None, offset + one["start"], offset + one["end"]
                sense = one["word"], one["sense"]["id"], one["sense"]["label"]
                context = " ".join(one["context"].split())
                rows.append((*place, *sense, one["confidence"], one["decided"], context))
        return pa.table(list(zip(*rows, strict=True)) or [()] * len(COLUMNS), COLUMNS.names).cast(
            COLUMNS
        )
