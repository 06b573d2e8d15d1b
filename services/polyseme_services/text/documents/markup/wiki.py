"""Extracting prose from MediaWiki's XML dumps, and from the output of WikiExtractor."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any
from xml.etree.ElementTree import ParseError, XMLPullParser

from polyseme_services.text.documents.decoding import lines_in, text_of
from polyseme_services.text.documents.passages import OpenFile, Passage, WikiArticle

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_UNCLOSED_TEMPLATE = re.compile(r"\{\{.*")
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")
_CATEGORIES = "14"  # The number of their namespace in every wiki.
_INLINE_TAG = r"</?(?:su[bp]|span|small|nowiki|code|[biu])\b[^<>]*>"
_STYLING = re.compile(rf"''+|__[A-Z]+__|^[*#:;]+|^=+|(?<!=)=+[ \t]*$|{_INLINE_TAG}", re.M)
# Files, categories and other languages, whatever the wiki calls them; not "Dune: Part Two".
_OTHER_NAMESPACE = re.compile(r"(?!\d|(?i:wikt|wiktionary|w|s):)[\w -]+:(\S|.*\.\w{3,4}$)")
_LINK = re.compile(r"\[\[([^\[\]|\n]*)(?:\|((?:[^\[\]]|\[(?!\[)|\](?!\]))*+))?\]\]")
_EXTERNAL_LINK = re.compile(
    r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*)\]|\bhttps?://[^\s\[\]]+"
)
_NOT_PROSE = (
    "ref|references|table|gallery|imagemap|timeline|math|chem|score|hiero|pre|source"
    "|syntaxhighlight"
)
# What lies between each start and its end is no prose. A formula's braces close no template.
_ENCLOSURES = (
    re.compile(r"(?P<start><!--)|-->"),
    re.compile(rf"(?P<start><(?:{_NOT_PROSE})\b[^<>]*(?<!/)>)|</(?:{_NOT_PROSE})\s*>", re.I),
    re.compile(r"(?P<start>\{\{)|\}\}"),
    re.compile(r"^[: \t]*(?:(?P<start>\{\|)|\|\})", re.M),
)


def dump_articles(file: OpenFile) -> Iterator[WikiArticle]:
    """Stream the last revision of each article of a MediaWiki XML dump.

    Redirects and pages of other namespaces are left out.

    Raises:
        BadFileError: The XML is truncated or damaged.
    """
    parser: Any = XMLPullParser(["start", "end"])
    root, number, start, category = None, 1, 1, "Category"
    try:
        for number, line in enumerate(file.stream, 1):
            parser.feed(line)
            for event, element in parser.read_events():
                root = element if root is None else root
                tag = element.tag.rpartition("}")[2]
                if (tag, event, element.get("key")) == ("namespace", "end", _CATEGORIES):
                    category = f"Category|{re.escape(element.text or 'Category')}"
                elif (tag, event) == ("page", "start"):
                    start = number
                elif tag == "page":
                    texts = element.findall("{*}revision/{*}text")
                    is_article = element.findtext("{*}ns", "0") == "0"
                    if texts and is_article and element.find("{*}redirect") is None:
                        spaced = rf"(?i)(\[\[ *(?:{category})) *: +"
                        yield WikiArticle(start, re.sub(spaced, r"\1:", texts[-1].text or ""))
                    root.clear()
        parser.close()
    except ParseError as error:
        problem = f"truncated or damaged XML ({error})."
        raise file.source.error(f"line {number}", problem) from None


def article_prose(article: WikiArticle) -> Iterator[Passage]:
    """Strip an article's wiki markup, and yield its lines, all with the article's line number."""
    text = _EXTERNAL_LINK.sub(r"\1", reduce(_without_enclosed, _ENCLOSURES, article.text))
    text = _LINK.sub(_link_text, _LINK.sub(_link_text, text))  # A picture's caption has links too.
    text = _UNCLOSED_TEMPLATE.sub("", _STYLING.sub("", text))
    return extracted(Passage(article.line, line) for line in text.split("\n"))


def extractor_prose(file: OpenFile) -> Iterator[Passage]:
    """Yield the prose of a file that WikiExtractor wrote, which has each article in a <doc>."""
    return extracted(lines_in(text_of(file)))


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


def _without_enclosed(text: str, marks: re.Pattern[str]) -> str:
    """Remove each pair of marks, which may nest, with what it encloses. A lone mark stays."""
    pieces: list[str] = []
    starts, done = [], 0
    for mark in marks.finditer(text):
        pieces += text[done : mark.start()], mark[0]
        done = mark.end()
        if mark["start"]:
            starts.append(len(pieces) - 1)
        elif starts:
            del pieces[starts.pop() :]
    return "".join(pieces) + text[done:]


def _link_text(link: re.Match[str]) -> str:
    """Return the text that a reader sees of a link, which is none for a file or a category."""
    return "" if _OTHER_NAMESPACE.match(link[1].strip()) else link[2] or link[1]
