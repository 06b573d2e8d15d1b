"""Running the reader of a document's format, and noting what it could not read."""

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.decoding import HEAD_BYTES
from polyseme_services.text.documents.faults import FaultTally, PartlyReadError, as_damage
from polyseme_services.text.documents.passages import (
    FoundDocument,
    OpenFile,
    Passages,
)

_NO_TEXT = "Documents without any prose, left out"
_UNDECODED = "Lines whose damaged words were left out (if they are not UTF-8, save them in UTF-8)"
_MOST_BYTES_IN_PROCESS = 1 << 18
"""Every reader is done with a text file of this size in a moment."""


def read_passages(document: FoundDocument, text_field: str, faults: FaultTally) -> Passages:
    """Stream a document's prose, and count in `faults` what is left out.

    `text_field` names the field to read of records. If it is empty, their field of prose is found.

    Raises:
        BadFileError: The file cannot be read, for the cause that the message gives.
    """
    (source, read, progress), has_text, noted_line = document, False, 0
    with as_damage(source.name), source.open(progress) as stream:
        try:
            for passage in read(OpenFile(source, stream, text_field, faults, progress)):
                has_text = has_text or bool(passage.text.strip())
                if "\ufffd" in passage.text and passage.line != noted_line:
                    faults.add(_UNDECODED, source.name, noted_line := passage.line)
                yield passage
        except PartlyReadError as error:
            if not has_text:
                raise
            faults.refuse(error)
    if not has_text:
        faults.add(_NO_TEXT, source.name)


def can_read_in_process(source: Source) -> bool:
    """Tell whether a file can be read in this process, and the reading still be cancelled promptly.

    That holds for a small text file, and for a .txt of any size, whose reader reports its progress.
    A library can be busy with any other file for long, and is stopped only by killing its process.
    """
    with source.path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    # The head may end within a character.
    if b"\0" in head or b"%PDF" in head or "\ufffd" in head.decode(errors="replace")[:-1]:
        return False
    is_small = source.path.stat().st_size <= _MOST_BYTES_IN_PROCESS
    return is_small or source.name.lower().endswith(".txt")
