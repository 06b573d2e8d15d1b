"""Extracting the prose of a Markdown document."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt

from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.web_pages import visible

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?:(?:\w[\w-]* ?[:=]|[ \t#\[\]-]).*\n|\n)*?\1\n")
_URL = re.compile(r"\bhttps?://\S+")


def prose(document: str) -> Iterator[Passage]:
    """Yield the prose of a Markdown document line by line, with each line's number.

    Front matter, fenced code, pictures, HTML tags and URLs are left out. A code fence that is never
    closed is kept as prose. Every line of a paragraph but its last is marked as running on.
    """
    body = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), document)
    for block in _parser().parse(body):
        if block.type == "html_block" and block.map:
            for passage in visible(block.content, block.map[0] + 1):
                yield passage._replace(text=_URL.sub("", passage.text))
            continue
        if block.type == "fence" and block.map:
            unclosed = block.map[1] - block.map[0] == 1 + len(block.content.splitlines())
            text = f"\n{block.content}" if unclosed else ""  # It would swallow all that follows.
        else:
            text = "".join(
                "\n" if part.type.endswith("break") else part.content
                for part in block.children or ()
                if part.type not in ("image", "html_inline")
            )
        if block.map and text:
            lines = _URL.sub("", text).split("\n")
            for offset, line in enumerate(lines, 1):
                yield Passage(
                    block.map[0] + offset, line, runs_on=bool(line) and offset < len(lines)
                )


@cache
def _parser() -> MarkdownIt:
    """Return a Markdown parser that knows tables, and takes indented blocks for prose.

    Such blocks are not code in MkDocs's notes and tabs.
    """
    return MarkdownIt().enable(["table", "strikethrough"]).disable("code")
