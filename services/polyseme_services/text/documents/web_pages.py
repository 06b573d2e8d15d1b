"""The text of an HTML page, as a browser shows it."""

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
    """A block ends a sentence. Other tags and the source's line breaks do not."""
    lines = _MARKUP.sub(_shown, page).split("\n")
    lines[-1] += _BREAK
    for number, line in enumerate(lines, first_line):
        *ended, rest = map(html.unescape, line.split(_BREAK))
        yield from (Passage(number, text) for text in ended)
        if rest.strip():
            yield Passage(number, rest, runs_on=True)


def _shown(markup: re.Match[str]) -> str:
    """With its line breaks, which keep the numbers of the later lines."""
    sign = _BREAK if _BLOCK.match(markup[0]) else " " if _SETS_APART.match(markup[0]) else ""
    return sign + "\n" * markup[0].count("\n")
