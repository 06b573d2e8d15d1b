"""The prose of a Markdown document."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt

from polyseme_services.corpus.files.passages import Passage

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=\w+ ?[:=]).*?\n\1\n", re.DOTALL)
_HTML = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL)
_ADDRESS = re.compile(r"\bhttps?://\S+")


def prose(document: str) -> Iterator[Passage]:
    """Without front matter, blocks of code, pictures, tags and the addresses of links."""
    for block in _parser().parse(_FRONT_MATTER.sub(_line_breaks, document)):
        if block.type == "html_block":
            text = _HTML.sub(_line_breaks, block.content)
        else:
            text = "".join(
                "\n" if part.type.endswith("break") else part.content
                for part in block.children or ()
                if part.type not in ("image", "html_inline")
            )
        if block.map and text:
            lines = _ADDRESS.sub("", text).split("\n")
            for offset, line in enumerate(lines, 1):
                yield Passage(block.map[0] + offset, line, runs_on=offset < len(lines))


def _line_breaks(dropped: re.Match[str]) -> str:
    """What keeps the numbers of the later lines."""
    return "\n" * dropped[0].count("\n") or " "


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt().enable(["table", "strikethrough"])
