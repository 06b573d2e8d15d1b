"""Extracting the prose of a Markdown document, by way of the HTML that cmark-gfm makes of it."""

import re
from collections.abc import Iterator

from polyseme_services.text.documents.decoding import text_of
from polyseme_services.text.documents.markup.html import visible
from polyseme_services.text.documents.passages import OpenFile, Passage

_NOT_COMMONMARK = re.compile(
    r"\A(---|\+\+\+)\n(?:(?:\w[\w-]* ?[:=]|[ \t#\[\]-]).*\n|\n)*?\1\n"  # Front matter.
    r"|^\$\$(?:[^$`\n]|\n(?!\n))++\$\$$"  # A formula that is a paragraph of its own.
    r"|\[\^[\w-]+\]:?|\[![A-Z]+\]|\{[#:.%][^{}\n]*\}|\{\{[<%][^{}\n]*\}\}",
    re.M,
)
_MDX_CODE = re.compile(
    r"""(?m)^(import (.* from )?['"][^'"\n]*['"];?|export (const|default) .*"""
    r"| *</?[A-Z][^<\n]*>| *\{/\*.*\*/\})$"  # A component's tag, or a comment.
)
_CONTAINER_MARK = re.compile(r"^( *):::+ ?[\w-]*", re.M)
_ADMONITION = re.compile(r'^( *)(?:!!!|\?\?\?\+?|===(?= "))(?: [\w -]*(?:"(.*)")?)?$', re.M)
_CODE_BLOCK = re.compile(r'<pre( data-sourcepos="(\d+):\d+-(\d+):\d+")><code[^<>]*>([^<]*)</code>')
_SENTENCES = re.compile(r"\s*[\w*\[][^={}]*[\w)*`][.!?。।]\s*|\s*[-*] [^:={}]*")
_POSITION = re.compile(r' data-sourcepos="(\d+)[\d:-]*"')
_ESCAPED_POSITION = re.compile(r" data-sourcepos=&quot;\d+&quot;")
"""Matches the position that was put into what began like a tag, but proved to be text."""
_LEADING_TAG = re.compile(r"^ {0,3}<[a-zA-Z]\w*(?=[ >])")


def prose(file: OpenFile, is_mdx: bool = False) -> Iterator[Passage]:
    """Yield the prose of a Markdown document line by line, with each line's number.

    Front matter, code, pictures and the marks of common extensions are left out, and so is whatever
    is no prose in a web page. With `is_mdx`, so are the lines of JavaScript that MDX allows.
    """
    from cmarkgfm import Options, markdown_to_html_with_extensions

    tidy = "\n".join(map(str.rstrip, text_of(file).read().replace("\0", "").split("\n")))
    tidy = _MDX_CODE.sub("", tidy) if is_mdx else tidy
    body = _NOT_COMMONMARK.sub(lambda mark: "\n" * mark[0].count("\n"), tidy)
    # The text after a mark such as ":::note" is read as a heading.
    body = _CONTAINER_MARK.sub(r"\1# ", body)
    # The indented body of a MkDocs note is read as that of a list's item.
    lines = _ADMONITION.sub(r"\1-   <br>\2", body).split("\n")
    placed = (
        _LEADING_TAG.sub(rf'\g<0> data-sourcepos="{n}"', x) if "<" in x[:4] else x
        for n, x in enumerate(lines, 1)
    )
    options = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE  # The second keeps raw HTML.
    page = markdown_to_html_with_extensions("\n".join(placed), options, ["table", "strikethrough"])
    page = _ESCAPED_POSITION.sub("", page)
    return visible(_on_source_lines(_CODE_BLOCK.sub(lambda code: _prose_in(code, lines), page)))


def _prose_in(code: re.Match[str], lines: list[str]) -> str:
    """Return HTML for what is prose in a block of code, given the document's `lines`.

    That is all that follows a fence that is never closed, and the indented paragraphs that are
    sentences or lists.
    """
    first, last = int(code[2]), min(int(code[3]), len(lines))
    fenced, closed = ("```" in lines[n - 1] or "~~~" in lines[n - 1] for n in (first, last))
    if fenced and closed:
        return f"<pre{code[1]}>"
    parts = (
        part if fenced or _SENTENCES.fullmatch(part) else "\n" * part.count("\n")
        for part in code[4].split("\n\n")
    )
    return f"<p{code[1]}>" + "\n" * fenced + "\n<br>\n".join(parts) + "</p>"


def _on_source_lines(page: str) -> str:
    """Add and remove line breaks, so that each tag with a position is on its line of the source."""
    first, *rest = _POSITION.split(page)
    pieces, line = [first], 1
    for start, piece in zip(map(int, rest[::2]), rest[1::2], strict=True):
        excess = line + pieces[-1].count("\n") - start
        pieces[-1] = " ".join(pieces[-1].rsplit("\n", max(excess, 0))) + "\n" * -excess
        pieces.append(piece)
        line = start
    return "".join(pieces)
