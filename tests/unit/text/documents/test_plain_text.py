import textwrap

import numpy as np
import pytest

from tests.made import corpus_of, invented_words, sentences_of


def sentences(seed, count=40):
    random, words = np.random.default_rng(seed), invented_words(2_000, seed)
    return [" ".join(random.choice(words, random.integers(3, 30))) for _ in range(count)]


def wrapped(sentences, width):
    return textwrap.wrap(" ".join(f"{one.capitalize()}." for one in sentences), width)


@pytest.mark.parametrize("width", [50, 72, 110])
def test_wrapping_at_any_width_changes_no_sentence(tmp_path, width):
    text = "\n".join(wrapped(sentences(width), width))
    assert sentences_of(corpus_of(tmp_path, text)) == sentences(width)


@pytest.mark.parametrize(
    "margin",
    ["\n\n{0}\n\n\fPump manual, chapter {0}\n\n", "\nPump manual\nPage {0} of 9\n", "\n- {0} -\n"],
)
def test_the_margins_of_a_pdfs_pages_are_no_part_of_its_sentences(tmp_path, margin):
    lines = wrapped(sentences(0), 70)
    pages = ["\n".join(lines[start : start + 12]) for start in range(0, len(lines), 12)]
    text = "".join(page + margin.format(number) for number, page in enumerate(pages, 1))
    corpus = corpus_of(tmp_path, text)
    assert sentences_of(corpus) == sentences(0)
    assert corpus.manifest["notes"][0].startswith("Page numbers and running headers")


def test_a_sentence_that_starts_every_page_is_no_header(tmp_path):
    text = "".join(f"Yes.\n{one}.\n\f" for one in sentences(0, 5))
    assert sentences_of(corpus_of(tmp_path, text))[::2] == ["yes"] * 5
