"""Extracting the prose of HTML and XHTML, with libxml2's HTML parser."""

import re
from collections.abc import Iterator, Mapping

import regex

from polyseme_services.text.documents.decoding import HEAD_BYTES, text_of
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.markup.html_elements import BLOCKS, Element
from polyseme_services.text.documents.markup.paragraphs import Paragraphs
from polyseme_services.text.documents.passages import OpenFile, Passage

_UP_TO_A_TAG_END = re.compile(r"[^>]*>")
_RAW_TEXT = ("title", "textarea", "iframe", "xmp", "noembed", "noframes", "plaintext")
_CODE = ("script", "style")
_LAST_TAG = "end-of-page"
_NOTE_LINK = re.compile(r"\[\d+\]|[¶§#↩*†‡]\ufe0e?|(\d+)")
_MOST_OPEN_ELEMENTS = 500
"""The parser starts afresh at this depth, since each stray end tag costs it a step a level."""
_PREFORMATTED = re.compile(r"<pre\b([^<>]*>.*?)(?:</pre\s*>|\Z)", re.I | re.S)
_EMPTY_LINE = re.compile(r"\n[ \t]*(?=\n)")
_TAG = re.compile(r"<[^<>]*>")
_WORD = regex.compile(r"[(\"“]?\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}'’。、，-]*[)\"”]?[.,:;!?]?")
_LAST_WORD = re.compile(r"\w\w[.!?。]")
_LEAST_WORD_SHARE = 0.8
"""In prose, unlike code, at least this share of what stands between spaces is words."""


def prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the prose of an HTML file, as `page_prose` does."""
    text = text_of(file, declared_charset(file.stream.peek()[:HEAD_BYTES])).read()
    return page_prose(text, file.source.name)


def declared_charset(page: bytes) -> str | None:
    """Return the charset that a page declares in either of HTML's two ways, if it does."""
    from w3lib.encoding import html_body_declared_encoding, read_bom

    return read_bom(page)[0] or html_body_declared_encoding(page)


def page_prose(page: str, name: str) -> Iterator[Passage]:
    """Yield the prose of a web page, with the number of each line.

    Raises:
        PartlyReadError: A script, a style or a tag is never closed. The message names `name`.
    """
    reader = _PageReader(1)
    yield from reader.read(_without_unclosed(page.removeprefix("\ufeff"), _RAW_TEXT))
    if reader.unclosed_line:
        raise PartlyReadError(
            f"{name}, line {reader.unclosed_line}: a script, a style or a tag is never closed, so "
            "nothing after it is read. Close it."
        )


def visible(fragment: str, first_line: int = 1) -> Iterator[Passage]:
    """Yield the prose of a piece of HTML, numbering its lines from `first_line`."""
    return _PageReader(first_line).read(_without_unclosed(fragment, _RAW_TEXT + _CODE))


def _as_paragraphs(pre: re.Match[str]) -> str:
    """Turn a <pre> that holds sentences, as in an RFC, into paragraphs. Leave one of code alone."""
    pieces = _TAG.sub("", pre[0]).split()
    words = [piece for piece in pieces if _WORD.fullmatch(piece)]
    is_prose = len(words) >= _LEAST_WORD_SHARE * len(pieces) and any(map(_LAST_WORD.search, words))
    return "<div" + _EMPTY_LINE.sub("\n<br>", pre[1]) + "</div>" if is_prose else pre[0]


def _without_unclosed(page: str, tags: tuple[str, ...]) -> str:
    """Disarm each start of a comment or of one of `tags` that would swallow the rest of a page."""
    closed, end, rest = page.rpartition("-->")
    page = closed + end + rest.replace("<!--", " ")
    for tag in set(map(str.lower, re.findall(rf"<({'|'.join(tags)})[\s>]", page, re.I | re.A))):
        *before, rest = re.split(rf"(?i)(</{tag}\b)", page)
        page = "".join(before) + re.sub(rf"(?i)<{tag}(?=[\s>])", "<span", rest)
    return page


class _PageReader:
    """Gathers the prose of one page. The parser calls `start`, `end`, `data` and `comment`."""

    def __init__(self, first_line: int) -> None:
        self._prose = Paragraphs()
        self._open = [Element("html", {}, self._prose.bookmark())]
        self._fed = ""
        self._line = self._fed_line = self.unclosed_line = first_line
        self._run, self._is_raised = Element("p", {}, self._prose.bookmark()), False

    def read(self, page: str) -> Iterator[Passage]:
        """Parse the page, and yield its prose. `unclosed_line` is then 0 if its end was reached."""
        from lxml.etree import HTMLParser

        page = _PREFORMATTED.sub(_as_paragraphs, page)
        parser = HTMLParser(target=self, huge_tree=True)
        # The parser reports neither lines nor missing end tags, so it gets one tag at a time.
        for piece in _UP_TO_A_TAG_END.finditer(f"<html>{page}<{_LAST_TAG}>"):
            self._fed = piece[0]
            self._fed_line += self._fed.count("\n")
            parser.feed(self._fed.replace("\0", "").encode(errors="replace").decode())
            if len(self._open) > _MOST_OPEN_ELEMENTS and self._open[-1].tag not in _CODE:
                parser.close()
                parser.feed("<html>")
        parser.close()
        yield from self._prose.take()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Open an element."""
        self._line = self._fed_line
        self.unclosed_line = 0 if tag == _LAST_TAG else self._line
        self._separate(tag)
        self._is_raised |= tag == "sup"
        self._open.append(Element(tag, attributes, self._prose.bookmark()))

    def end(self, tag: str) -> None:
        """Close the innermost element, and take back its text if that is no prose."""
        self._line, element = self._fed_line, self._open.pop()
        self._is_raised &= tag != "sup"
        by_end_tag = self._fed.rpartition("<")[2].lower().startswith(f"/{tag}")
        if element.close(by_end_tag):
            self._open[-1].include(element)
            if tag == "a":
                self._run.count_as_link(element)
        else:
            self._prose.rewind(element.start)
            self._open[-1].links += element.links
        self._separate(tag)

    def data(self, text: str) -> None:
        """Add text to the innermost element."""
        element = self._open[-1]
        if element.tag not in _CODE:
            element.count(text)
            self._run.count(text)
            mark = element.tag == "a" and _NOTE_LINK.fullmatch(text)
            is_mark = self._is_raised or (mark and (not mark[1] or self._prose.ends_in_a_word()))
            (self._prose.add_raised if is_mark else self._prose.add)(text, self._line)
        self._line = min(self._line + text.count("\n"), self._fed_line)

    def comment(self, _: str) -> None:
        """Pass over a comment's lines."""
        self._line = self._fed_line

    def close(self) -> None:
        """End the text since the last block's tag, or take it back if it is a row of links.

        The parser also calls this at the end of the page.
        """
        if self._run.is_row_of_links():
            self._prose.rewind(self._run.start)
        self._prose.end_paragraph()
        self._run, self._is_raised = Element("p", {}, self._prose.bookmark()), False

    def _separate(self, tag: str) -> None:
        """End the paragraph at a block's tag, and the word at a picture or a formula."""
        if tag in BLOCKS:
            self.close()
        elif tag in ("img", "svg", "math", "input"):
            self._prose.add(" ", self._line)
