"""Running text from plain and WikiExtractor files."""

import html
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from polyseme_services.runtime.sources import Source
from polyseme_services.runtime.work import Progress, silent

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|\b(?:formula|codice)_\d+")
_TEMPLATE_OR_TABLE = re.compile(r"\{\{|\}\}|^\s*[|!#]|\|\s*$")
_SENTENCE_END = re.compile(r"""[.!?…]["'”’»)\]]*$""")
_WRAP_WIDTHS = range(30, 121)
_MOST_WRAPPED_LINES = 20


class Passage(NamedTuple):
    """Whole sentences, and the line on which they start. Line breaks in `text` are the file's."""

    line: int
    text: str


def read_passages(source: Source, progress: Progress = silent) -> Iterator[Passage]:
    """The text of a file, streamed. Bytes that are not UTF-8 become lone surrogates."""
    with source.open(progress) as stream:
        if b"\0" in stream.peek():
            raise source.error(
                "at its start", "not UTF-8 text. Save it as plain text in UTF-8, or leave it out."
            )
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        lines: Iterator[Passage] = (Passage(n, line.strip()) for n, line in enumerate(text, 1))
        first = next((line for line in lines if line.text), Passage(1, ""))
        lines = chain([first], lines)
        if first.text.startswith("<doc "):
            yield from _without_markup(lines)
        elif first.text.startswith("{") and '"text":' in first.text:
            yield from _without_markup(_json_articles(source, lines))
        else:
            yield from _unwrapped(lines)


def _json_articles(source: Source, lines: Iterable[Passage]) -> Iterator[Passage]:
    for number, record in lines:
        try:
            paragraphs = json.loads(record)["text"].splitlines() if record else []
        except (ValueError, LookupError, TypeError, AttributeError):
            raise source.error(f"line {number}", 'not a JSON article with a "text".') from None
        yield from (Passage(number, paragraph) for paragraph in paragraphs)


def _without_markup(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Drop WikiExtractor's own tags, and the wiki markup that it leaves behind."""
    for number, line in lines:
        if not _TEMPLATE_OR_TABLE.search(line):
            yield Passage(number, _TAG.sub(" ", html.unescape(line)))


def _unwrapped(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Join the lines of hard-wrapped prose: full lines that run on to a sentence's end."""
    run: list[Passage] = []
    for line in lines:
        run.append(line)
        if _SENTENCE_END.search(line.text[-8:]):
            yield Passage(run[0].line, "\n".join(text for _, text in run))
        elif len(line.text) in _WRAP_WIDTHS and len(run) < _MOST_WRAPPED_LINES:
            continue
        else:
            yield from run
        run = []
    yield from run
