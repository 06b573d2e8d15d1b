"""Extracting prose from MediaWiki's XML dumps, and from the output of WikiExtractor."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError, XMLPullParser

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.documents.passages import Passage

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")
_EMPHASIS_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")
# Files, categories and other languages, whatever the wiki calls them; not "Dune: Part Two".
_OTHER_NAMESPACE = re.compile(r"\s*(?!\d|(?i:wikt|wiktionary|w|s):)[\w -]+:(\S|.*\.\w{3,4}\s*$)")
_NOT_PROSE = {
    *("ref", "references", "table", "gallery", "imagemap", "timeline"),
    *("math", "chem", "score", "hiero", "pre", "source", "syntaxhighlight"),
}


class Page(NamedTuple):
    """An article in wiki markup, with the line of the dump on which it starts."""

    line: int
    text: str


def dump_pages(source: Source, lines: Iterable[bytes]) -> Iterator[Page]:
    """Stream the last revision of each article from the `lines` of a MediaWiki XML dump.

    Redirects and pages of other namespaces are left out.

    Raises:
        BadFileError: The XML is truncated or damaged.
    """
    parser: Any = XMLPullParser(["start", "end"])
    root, number, start = None, 1, 1
    try:
        for number, line in enumerate(lines, 1):
            parser.feed(line)
            for event, element in parser.read_events():
                root = element if root is None else root
                if element.tag.rpartition("}")[2] != "page":
                    continue
                if event == "start":
                    start = number
                    continue
                texts = element.findall("{*}revision/{*}text")
                is_article = element.findtext("{*}ns", "0") == "0"
                if texts and is_article and element.find("{*}redirect") is None:
                    yield Page(start, texts[-1].text or "")
                root.clear()
        parser.close()
    except ParseError as error:
        raise source.error(f"line {number}", f"truncated or damaged XML ({error}).") from None


def page_prose(page: Page) -> Iterator[Passage]:
    """Strip an article's wiki markup, and yield its lines, all with the page's line number."""
    import mwparserfromhell

    parsed = mwparserfromhell.parse(page.text, skip_style_tags=True)
    text = _EMPHASIS_OR_SWITCH.sub("", _visible_text(parsed))
    return extracted(Passage(page.line, line) for line in text.split("\n"))


def extracted(lines: Iterable[Passage]) -> Iterator[Passage]:
    """Yield the lines of prose among those that WikiExtractor or a markup parser has produced.

    Empty lines and the remains of templates and tables are dropped. In the others, HTML entities
    are decoded, tags are removed, and each placeholder for a formula or for code becomes "[…]".
    """
    for number, line, *_ in lines:
        text = line.strip()
        if text and not ("{{" in text or "}}" in text or text[0] in "|!#" or text[-1] == "|"):
            text = _TAG.sub(" ", html.unescape(text).replace("[ [update]]", ""))
            yield Passage(number, _PLACEHOLDER.sub("[…]", text) if "_" in text else text)


def _visible_text(wikicode: Any) -> str:
    """Return the text that a reader sees of markup parsed by mwparserfromhell, or "" for None."""
    return "".join(map(_node_text, wikicode.nodes)) if wikicode else ""


def _node_text(node: Any) -> str:
    """Return the text that a reader sees of one mwparserfromhell node.

    Templates, comments, links to files and categories, and tags that hold no prose give "".
    """
    match type(node).__name__:
        case "Text":
            return str(node)
        case "HTMLEntity":
            return str(node.normalize())
        case "Heading" | "ExternalLink":
            return _visible_text(node.title)
        case "Wikilink" if not _OTHER_NAMESPACE.match(str(node.title)):
            return _visible_text(node.text or node.title)
        case "Tag" if str(node.tag).lower() not in _NOT_PROSE:
            return _visible_text(node.contents) or " "
    return ""
