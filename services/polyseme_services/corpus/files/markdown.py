"""The prose of a Markdown document."""

import html
import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt

from polyseme_services.corpus.files.passages import Passage

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?:(?:\w[\w-]* ?[:=]|[ \t#\[\]-]).*\n|\n)*?\1\n")
_HTML = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL)
_ADDRESS = re.compile(r"\bhttps?://\S+")


def prose(document: str) -> Iterator[Passage]:
    """Without front matter, fenced code, pictures, tags and the addresses of links."""
    for block in _parser().parse(_FRONT_MATTER.sub(_line_breaks, document)):
        if block.type == "html_block":
            text = without_html(block.content)
        elif block.type == "fence" and block.map:
            unclosed = block.map[1] - block.map[0] == 1 + len(block.content.splitlines())
            text = f"\n{block.content}" if unclosed else ""  # It would swallow all that follows.
        else:
            text = "".join(
                "\n" if part.type.endswith("break") else part.content
                for part in block.children or ()
                if part.type not in ("image", "html_inline")
            )
        if block.map and text:
            lines = _ADDRESS.sub("", text).split("\n")
            for offset, line in enumerate(lines, 1):
                yield Passage(
                    block.map[0] + offset, line, runs_on=bool(line) and offset < len(lines)
                )


def without_html(text: str) -> str:
    return html.unescape(_HTML.sub(_line_breaks, text))


def _line_breaks(dropped: re.Match[str]) -> str:
    """What keeps the numbers of the later lines."""
    return "\n" * dropped[0].count("\n") or " "


@cache
def _parser() -> MarkdownIt:
    """Indented blocks count as prose, which they are in MkDocs's notes and tabs."""
    return MarkdownIt().enable(["table", "strikethrough"]).disable("code")
