"""This module adds the senses that the dictionary lacks: names, and the model's other words."""

import numpy as np

from polyseme_services.encoders.interface import Gloss
from scripts.inventory.articles import Article
from scripts.inventory.embedding import Embedder, SampleVectors
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Meanings
from scripts.inventory.named_articles import names_in

_SAME_AS_WORD, _SAME_AS_NAME = 0.5, 0.42
"""An article is about a sense that a word already has, if their definitions have this cosine."""


def add_named_articles(
    meanings: Meanings,
    articles: list[Article],
    lexicon: Lexicon,
    sampled: SampleVectors,
    embedder: Embedder,
) -> None:
    """Give a sense to each name that an article defines, unless it has one of that meaning."""
    names = [name for article in articles for name in names_in(article, lexicon, sampled)]
    known = [
        meanings.glosses[one.concept].definition
        for name in names
        for one in meanings.of_form(lexicon.lemma(name.written))
    ]
    texts = [*(name.definition for name in names), *known]
    plain = dict(zip(texts, embedder.plain(texts), strict=True))
    for written, definition, kind in names:
        if not any(
            plain[definition] @ plain[meanings.glosses[one.concept].definition]
            > (_SAME_AS_NAME if one.is_name else _SAME_AS_WORD)
            for one in meanings.of_form(lexicon.lemma(written))
        ):
            meanings.add(lexicon.lemma(written), Gloss([written], definition), kind)


def add_other_words(meanings: Meanings, embedder: Embedder) -> None:
    """Give each of the model's words that still has no sense one, which its neighbours describe."""
    words = [word for word in embedder.model.words if word not in meanings.forms]
    rows = np.array([embedder.model.vocabulary.rows[word] for word in words])
    for word, near in zip(
        words, embedder.nearest_words(embedder.space.directions(rows), words), strict=True
    ):
        kind = "phrase" if "_" in word else "word"
        definition = f"a {kind} that is used with or like {near[0]}, {near[1]} and {near[2]}"
        meanings.add(
            word, Gloss([word.replace("_", " ")], definition), near[0], part=""
        ).is_name = False
