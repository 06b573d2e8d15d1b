"""This module reads the articles of WikiExtractor's files, as sentences."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from scripts.encoder.corpora import prose_sentences

_TITLE = re.compile(r'<doc .*title="(.*)">')


class Article(NamedTuple):
    title: str
    opening: str
    """This is its first paragraph."""
    sentences: list[tuple[str, int]]
    """Each comes with its line in the article."""


def read_articles(folder: Path) -> Iterator[Article]:
    for path in sorted(folder.iterdir()):
        with xopen(path, encoding="utf-8") as lines:
            for line in lines:
                if title := _TITLE.match(line):
                    body = list(map(str.strip, iter(lines.__next__, "</doc>\n")))
                    sentences = [
                        (sentence, number)
                        for number, paragraph in enumerate(body, 1)
                        for sentence in prose_sentences(paragraph)
                    ]
                    yield Article(
                        html.unescape(title[1]), next(filter(None, body[1:]), ""), sentences
                    )
