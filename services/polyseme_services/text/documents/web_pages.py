"""Extracting the text of an HTML page, as a browser shows it."""

import html
import re
from collections.abc import Iterator

from polyseme_services.text.documents.passages import Passage

_MARKUP = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|<[a-z/!?][^<>]*>", re.DOTALL | re.I)
_BLOCK = re.compile(
    r"</?(address|article|aside|blockquote|body|br|button|caption|d[dlt]|details|div|figcaption"
    r"|figure|footer|form|h[1-6r]|header|label|li|main|nav|[ou]l|option|p|pre|section|summary"
    r"|t[dhr]|table|title)[\s/>]",
    re.I,
)
_SETS_APART = re.compile(r"<(sup|img)\b", re.I)  # A footnote's number is no part of its word.
_BREAK = "\x1e"


def visible(page: str, first_line: int = 1) -> Iterator[Passage]:
    """Yield the visible text of an HTML page, numbering its lines from `first_line`.

    Tags, comments, scripts and styles are removed. A block-level tag ends a sentence. Other tags
    and the source's line breaks do not, so the text before such a break is marked as running on.
    """
    lines = _MARKUP.sub(_replacement, page).split("\n")
    lines[-1] += _BREAK
    for number, line in enumerate(lines, first_line):
        *ended, rest = map(html.unescape, line.split(_BREAK))
        yield from (Passage(number, text) for text in ended)
        if rest.strip():
            yield Passage(number, rest, runs_on=True)


def _replacement(markup: re.Match[str]) -> str:
    """Return the text that replaces a tag, comment or script that a pattern has matched.

    That is `_BREAK` for a block-level tag, a space for a superscript or a picture, and otherwise
    nothing. The markup's own line breaks follow, so that later lines keep their numbers.
    """
    separator = _BREAK if _BLOCK.match(markup[0]) else " " if _SETS_APART.match(markup[0]) else ""
    return separator + "\n" * markup[0].count("\n")
