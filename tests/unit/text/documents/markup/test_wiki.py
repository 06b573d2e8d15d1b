import html

import numpy as np
import pytest

from polyseme_services.text.documents.markup import wiki
from polyseme_services.text.documents.passages import WikiArticle
from tests.documents import passages_of, random_sentences


def lines_of(markup):
    return [
        " ".join(passage.text.split()) for passage in wiki.article_prose(WikiArticle(1, markup))
    ]


def test_a_category_is_no_prose_in_any_language(tmp_path):
    markup = "[[Dune: Part Two]] won.\n[[category : Long films]] [[Kategorie: Lange Filme]]"
    [page] = passages_of(
        tmp_path,
        "a.xml",
        '<mediawiki><namespace key="14">Kategorie</namespace>'
        f"<page><revision><text>{markup}</text></revision></page></mediawiki>",
    )
    assert lines_of(page.text) == ["Dune: Part Two won."]


@pytest.mark.parametrize("opener", ["{{a|", "<ref>", "[[", "<!--", "{|", "[[File:a.png|"])
def test_markup_that_is_never_closed_costs_no_later_line(opener):
    assert lines_of(opener * 20_000 + "\nIt [[win|won]].{{b}}<ref>c</ref>")[-1] == "It won."


def test_a_template_that_is_never_closed_costs_no_earlier_word():
    assert lines_of("It won.{{cite|title=a}") == ["It won."]


@pytest.mark.parametrize("seed", range(5))
def test_any_sentences_come_through_their_markup(seed):
    random, sentences = np.random.default_rng(seed), random_sentences(seed)
    forms = [
        *(
            "{}",
            "''{}''",
            "[[{}]]",
            "[[Other|{}]]",
            "[https://example.org {}]",
            "<small>{}</small>",
        ),
        *("{}{{{{a|{{{{b}}}}|\n<math>}}}}</math>}}}}", "{}<ref name=a/>", "{}<!-- <ref> -->"),
        *("{}<ref>[[a]]\n</ref>", "[[File:a.png|thumb|A [[b|c]]]]{}"),
    ]
    markup = "\n{|\n| a\n|}\n* ".join(
        " ".join(random.choice(forms).format(html.escape(word)) for word in sentence.split())
        for sentence in sentences
    )
    assert lines_of(markup) == sentences
