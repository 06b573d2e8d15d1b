"""Reading words and text from the arguments, from files, or from standard input."""

import codecs
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from polyseme import BadFileError, InvalidArgumentError
from polyseme.cli.output import print_notice
from polyseme.errors import quoted
from polyseme.files import as_bad_file
from polyseme.tables.word_lists import WordTable

_DOCUMENT_START = re.compile(
    rb"%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf|\W{0,9}<(?i:!doctype|html|\?xml)"
)
_DOCUMENT_SUFFIXES = (".htm", ".html", ".xhtml", ".eml", ".srt", ".vtt", ".tex")


@dataclass(frozen=True)
class WordList:
    """The words that a command was given. It is false if there are neither words nor a file.

    Attributes:
        typed: The words among the arguments.
        file: The value of --words: a list or table of more words, "-" for standard input, or "".
        column: The value of --column: the heading or number of the table's words, or "".
    """

    typed: Sequence[str]
    file: str
    column: str

    def __bool__(self) -> bool:
        return bool(self.typed or self.file)

    def read(self) -> list[str]:
        """List the typed words and then the file's. There may be none, but not an empty file."""
        listed = read_word_table(self.file, self.column).words(self.column) if self.file else []
        return [*self.typed, *listed]

    def require(self) -> list[str]:
        """List the typed words and then the file's. The file may be empty, but not the result."""
        data = _read_bytes(self.file) if self.file else b""
        if data.removeprefix(codecs.BOM_UTF8).strip():
            return [*self.typed, *_as_table(data, self.file, (self.column,)).words(self.column)]
        if not self.typed:
            remedy = "Give at least one word, or a file of words with --words."
            raise InvalidArgumentError(f"{self.file} is empty. {remedy}" if self.file else remedy)
        return list(self.typed)


@dataclass(frozen=True)
class PointFiles:
    """The clouds of points that a command was given.

    Attributes:
        files: The values of --points.
        options: The options that say how to take them, as keywords of the SDK's `PointOptions`.
    """

    files: Sequence[str]
    options: dict[str, Any]

    def single(self, has_words: object) -> str:
        """Return the one file, or "" if there is none. Refuse several, or one beside words."""
        if len(self.files) + bool(has_words) > 1:
            raise InvalidArgumentError("Give words, or else one file with --points.")
        return self.files[0] if self.files else ""


def require_sentences(sentences: Sequence[str], file: str) -> list[str]:
    """List the sentences that were typed, and then the lines of `file`, if one is named.

    A blank line among a file's sentences stays, so that answers and lines correspond. An empty
    file is an error, and so is no sentence at all.
    """
    text = read_lines(file).rstrip() if file else ""
    if file and not text:
        raise BadFileError(f"{file} is empty. Put one sentence on each line.")
    if not (sentences or text):
        raise InvalidArgumentError(
            "Give a word, and then each sentence in quotes or a file with --sentences. "
            "For all of a text's words, run: polyseme disambiguate --text TEXT"
        )
    return [*sentences, *(re.split("\r\n|\r|\n", text) if text else ())]


def read_word_table(path: str, *columns: str) -> WordTable:
    """Read a list or table of words. `columns` are the headings or numbers that will be used."""
    return _as_table(_read_bytes(path), path, columns)


def read_lines(path: str) -> str:
    """Read a UTF-8 file with a text on each line, or standard input if `path` is "-".

    A document with markup is refused, since its lines are not its sentences.
    """
    data = _read_bytes(path)
    if _DOCUMENT_START.match(data) or Path(path).suffix.lower() in _DOCUMENT_SUFFIXES:
        raise BadFileError(
            f"{path} is a document, and not plain text with a sentence on each line. Save the "
            "sentences so, or give the file to `polyseme disambiguate` or `polyseme embed` with "
            "--document."
        )
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFileError(f"{path}, line {line}: not UTF-8. Save it as UTF-8.") from None


@contextmanager
def document_file(path: str) -> Iterator[str]:
    """Yield the path of a document. Standard input or a pipe is copied to a temporary file."""
    if path != "-" and not Path(path).is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        Path(folder, "input").write_bytes(_read_bytes(path))
        yield str(Path(folder, "input"))


def _read_bytes(path: str) -> bytes:
    """Read a whole file, or standard input if `path` is "-"; a failure is a `BadFileError`."""
    with as_bad_file(path):
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()


def _as_table(data: bytes, path: str, columns: tuple[str, ...]) -> WordTable:
    """Parse a file's bytes as a table of words, and tell the user of a row taken as headings."""
    table = WordTable.read(data, path, columns)
    if table.headings:
        print_notice(f"{path} has the headings {quoted(', '.join(table.headings))}.")
    return table
