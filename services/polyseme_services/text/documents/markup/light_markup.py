"""Reading reStructuredText, AsciiDoc and Org as plain text, without their code and directives."""

import re
from collections.abc import Iterator

from polyseme_services.text.documents.decoding import text_of
from polyseme_services.text.documents.passages import OpenFile, Passage
from polyseme_services.text.documents.wrapping import unwrapped

# Each pattern matches a block of code, or else a directive or the mark that starts one.
RST = re.compile(
    r"^( *)(?:\.\. (?:code[\w-]*|sourcecode|math|raw|toctree|image)::.*"
    r"|(?P<prose>(?!\.\. |[-*] |\d+\. | ).*)::(?=\n\n))(?:\n(?:\1 .*|$))*"
    r"|^ *\.\. (?:[\w-]+::|_.*)|^ +:[\w-]+:(?: \S+)?$|:\w+:(?=`)",
    re.M,
)
ASCIIDOC = re.compile(
    r"(?<=[\n\]]\n)(-{4}|\.{4}|/{4})\n(?:.*\n)*?\1$"
    r"|^(?:\[.*\]$|:[\w-]+:.*|//.*|\w+::\S.*\]$)|\bfootnote:",
    re.M,
)
ORG = re.compile(
    r"^ *#\+begin_(?:src|example|export).*\n(?:(?! *#\+(?:begin|end)_).*\n)*+ *#\+end_.*"
    r"|^ *(?:#\+title:|#\+.*|:\w+:.*)|\[fn:\w+\]",
    re.M | re.I,
)


def prose(markup: re.Pattern[str], file: OpenFile) -> Iterator[Passage]:
    """Yield a file's lines without what `markup` matches, but for any group named "prose"."""
    text = markup.sub(_without_markup, "\n".join(map(str.rstrip, text_of(file))))
    return unwrapped(Passage(number, line) for number, line in enumerate(text.split("\n"), 1))


def _without_markup(found: re.Match[str]) -> str:
    """Return what stays of a match: its prose, and its line breaks, so that no line moves."""
    return (found.groupdict().get("prose") or "") + "\n" * found[0].count("\n")
