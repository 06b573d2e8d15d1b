"""Streaming the records of JSON Lines, and of a JSON array, each with the line it starts on."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.decoding import text_of
from polyseme_services.text.documents.passages import OpenFile
from polyseme_services.text.documents.records.prose_fields import Record, has_own_text, is_document

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")
_CHUNK_CHARACTERS = 1 << 20
_MOST_FIELDS = 100
"""An object with more keys than this holds records by their ids."""
_LONGEST_RECORD = 1 << 27


def line_records(file: OpenFile) -> Iterator[Record]:
    """Yield the object on each line of JSON Lines. A line without one gives no fields."""
    for number, line in enumerate(text_of(file), 1):
        try:
            if line.strip():
                yield number, _fields(_DECODER.decode(line.rstrip(", \n")))
        except (ValueError, RecursionError):
            yield number, {}


def array_records(file: OpenFile) -> Iterator[Record]:
    """Yield the items of a JSON array, or those of the arrays of objects that an object holds.

    An object whose arrays only accompany its own text, as comments do a post's, is one record.

    Raises:
        BadFileError: The file is not JSON. The message gives the line.
    """
    values = _Values(file.source, text_of(file))
    while start := values.peek():
        if start == "[":
            yield from values.items()
        elif start == "{" and not has_own_text(values.object_ahead()):
            yield from _object_records(values)
        else:
            yield values.line, _fields(values.take())


def _object_records(values: "_Values") -> Iterator[Record]:
    """Yield the items of the arrays of objects in the object that comes next, and then its rest.

    The rest is one record if it is a document. With very many keys, it is records by their ids.
    """
    start, rest, lines = values.line, {}, {}
    for _ in values.until("}"):
        key = str(values.take())
        if values.peek() == "[" and re.match(r"\[\s*{", values.ahead()):
            yield from values.items()
        else:
            lines[key], rest[key] = values.line, values.take()
    if len(rest) > _MOST_FIELDS:
        yield from ((lines[key], _fields(value)) for key, value in rest.items())
    elif is_document(rest):
        yield start, rest


def _fields(value: Any) -> dict[str, Any]:
    """Return an object as it is, a string or a list as the field "value", and else no fields."""
    if isinstance(value, dict):
        return value
    return {"value": value} if isinstance(value, str | list | None) else {}


class _Values:
    """Takes JSON values one by one from a text, of which it holds little more than the next."""

    def __init__(self, source: Source, text: TextIO) -> None:
        self._source, self._text = source, text
        self._buffer, self._at, self.line = "", 0, 1

    def peek(self) -> str:
        """Pass over blanks, commas and colons, and return the next character, or "" at the end."""
        while gap := _GAP.match(self._buffer, self._at):
            self._advance(gap.end())
            if len(self._buffer) - self._at > _CHUNK_CHARACTERS // 2 or not self._read_more():
                break
        return self._buffer[self._at : self._at + 1]

    def ahead(self) -> str:
        """Return enough of the text that comes next to show an array's first item."""
        return self._buffer[self._at : self._at + 200]

    def object_ahead(self) -> dict[str, Any]:
        """Return the object that comes next without taking it, or {} if it is not all at hand."""
        try:
            return dict(_DECODER.raw_decode(self._buffer, self._at)[0])
        except json.JSONDecodeError:
            return {}

    def until(self, closing: str) -> Iterator[None]:
        """Enter an array or an object, and yield before each of its entries up to `closing`."""
        self._at += 1
        while self.peek() != closing:
            yield
        self._at += 1

    def items(self) -> Iterator[Record]:
        """Yield the items of the array that comes next."""
        return ((self.line, _fields(self.take())) for _ in self.until("]"))

    def take(self) -> Any:
        """Decode the value that `peek` has found, and raise `BadFileError` if there is none."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                line = self.line + self._buffer.count("\n", self._at, error.pos)
                if len(self._buffer) > _LONGEST_RECORD or not self._read_more():
                    problem = f"truncated or damaged JSON ({error.msg.removesuffix(' at')})."
                    raise self._source.error(f"line {line}", problem) from None
            else:
                self._advance(end)
                return value

    def _advance(self, end: int) -> None:
        """Move to the offset `end` in the buffer, counting the lines on the way."""
        self.line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        """At least double the unread part of the buffer, and return False if the text has ended."""
        if more := self._text.read(max(_CHUNK_CHARACTERS, len(self._buffer) - self._at)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
