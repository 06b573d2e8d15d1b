"""Telling which elements of a web page hold no prose: navigation, code, and what is hidden."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import regex

from polyseme_services.text.documents.markup.paragraphs import Bookmark

BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center"),
    *("dd", "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer"),
    *("form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "label", "legend", "li", "main"),
    *("menu", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "td", "th", "tr"),
    *("ul", "para", "entry", "term", "listitem"),  # All but the first are those of SGML's DocBook.
}
"""The elements that end a sentence where they start and where they end."""

_NO_PROSE = {
    *("title", "script", "style", "noscript", "template", "iframe", "svg", "math", "rp", "rt"),
    *("nav", "footer", "select", "textarea", "pre", "xmp", "listing", "audio", "video"),
    *("programlisting", "indexterm"),
}
_NO_PROSE_ROLES = {
    *("navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"),
    *("doc-toc", "doc-index", "doc-pagelist", "doc-pagebreak", "doc-noteref", "doc-backlink"),
    *("toc", "landmarks", "page-list", "pagebreak", "noteref"),  # These are EPUB's types.
}
_WHOLE_PAGE = {"html", "body", "main"}
_END_TAG_OPTIONAL = {"p", "li", "dt", "dd", "tr", "td", "th", "rp", "rt"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_NAVIGATION_NAME = re.compile(
    r"nav(?!y|al)|menu|crumb|sidebar|banner|footer|pag(er|ination)|(\b|_)(toc|skip)(\b|_)", re.I
)
_TO_ANOTHER_PAGE = {"prev", "previous", "next", "up"}
# A full stop within a text counts only after a word, since titles have such as "Part II. Types".
_SENTENCE_END = regex.compile(
    r"""[^\P{STerm}.]|(^|[\p{Ll}\p{Lo}\p{M}]{2}|[)”"])\.["”’)]*\s"""
    r"""|(\D|\p{L} [\d,]+)\.["”’)]*\s*$|^\.$"""
)
_LONGEST_LABEL = 200
"""The most characters in a link of a menu, and in all of a menu's text between its links."""
_LONGEST_OUTWARD_LABEL = 40
"""A link to a full URL with more characters than this cites a work, and is part of the text."""
_LONGEST_CAPTION = 20
"""The most characters in a paragraph that only names a menu, as "Table of Contents" does."""
_LEAST_LINK_SHARE = 0.8
"""The share of a block's characters that must be in links to make it a list of links."""


@dataclass(slots=True)
class Element:
    """An element of a page, with a summary of the text that has been found in it."""

    tag: str
    attributes: Mapping[str, str]
    start: Bookmark
    """Where its text starts in the page's prose."""
    plain: int = 0
    """The number of its characters outside links."""
    linked: int = 0
    """The number of its characters in links."""
    links: int = 0
    turns_page: bool = False
    """Whether it has a link that is marked as leading to the next page, or the like."""
    has_sentence: bool = False
    """Whether a sentence ends in it outside its links, or it holds a paragraph or the title."""

    def count(self, text: str) -> None:
        """Add a piece of the element's own text to the summary."""
        self.plain += len(text.strip(" \t\n|·•»›>/"))
        self.has_sentence = self.has_sentence or bool(_SENTENCE_END.search(text))

    def count_as_link(self, link: "Element") -> None:
        """Move the text of a closed link, which `count` has been given, to that in links."""
        self.plain -= link.linked
        self.linked += link.linked
        self.links += link.links

    def is_row_of_links(self) -> bool:
        """Tell whether the element has several links, and nothing but separators between them."""
        return self.links > 1 and not self.plain

    def include(self, child: "Element") -> None:
        """Add the summary of a child element whose text is kept."""
        self.plain += child.plain
        self.linked += child.linked
        self.links += child.links
        self.turns_page |= child.turns_page and child.tag not in ("p", "div", "table", "ul")
        # Some scripts, such as Thai, have no mark for the end of a sentence.
        is_paragraph = child.tag == "p" and child.plain > max(child.linked, _LONGEST_CAPTION)
        self.has_sentence |= child.has_sentence or is_paragraph or child.tag == "h1"

    def close(self, by_end_tag: bool) -> bool:
        """Complete the summary, and tell whether the element's text is prose.

        An element that lacks its end tag has swallowed the text that follows it, as in "Use the
        <select> element", so neither its tag nor its attributes count against it.
        """
        attributes = self.attributes
        href = attributes.get("href") if self.tag == "a" else None
        longest = _LONGEST_OUTWARD_LABEL if href and "://" in href else _LONGEST_LABEL
        if href is not None and self.plain <= longest:
            self.plain, self.linked, self.links, self.has_sentence = 0, self.plain, 1, False
            self.turns_page = attributes.get("rel") in _TO_ANOTHER_PAGE or "accesskey" in attributes
        is_closed = by_end_tag or self.tag in _END_TAG_OPTIONAL
        is_marked = is_closed and (self.tag in _NO_PROSE or (attributes and self._is_marked()))
        return self.tag in _WHOLE_PAGE or not (is_marked or self._is_navigation())

    def _is_marked(self) -> bool:
        """Tell whether the element's attributes say that it is no prose, or is hidden."""
        attributes = self.attributes
        roles = f"{attributes.get('role', '')} {attributes.get('epub:type', '')}".split()
        return (
            not _NO_PROSE_ROLES.isdisjoint(roles)
            or attributes.get("hidden", "until-found") != "until-found"
            # This marks icons, but also all of a page that was saved behind an open dialog.
            or (attributes.get("aria-hidden") == "true" and self._is_label())
            or bool(_HIDING_STYLE.search(attributes.get("style", "")))
        )

    def _is_label(self) -> bool:
        """Tell whether the element's text outside links is short, and holds no sentence."""
        return not self.has_sentence and self.plain <= max(_LONGEST_LABEL, self.linked)

    def _is_navigation(self) -> bool:
        """Tell whether the element has links and no sentence, and is named or built like a menu.

        A name alone does not decide, since themes give names such as "nav-content" to whole pages.
        """
        if not (self.links and self._is_label()):
            return False
        names = [self.tag, *(self.attributes.get(key, "") for key in ("class", "id", "summary"))]
        is_link_list = self.linked >= _LEAST_LINK_SHARE * (self.linked + self.plain)
        is_menu = self.turns_page or (self.links > 1 and is_link_list)
        return (is_menu and self.tag in BLOCKS) or any(map(_NAVIGATION_NAME.search, names))
