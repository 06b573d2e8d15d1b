import bz2
import gzip
import json
import lzma
from collections import Counter

import numpy as np
import pytest

from polyseme import BadFileError
from polyseme_services.corpus import shards
from polyseme_services.corpus.building import build_corpus
from polyseme_services.runtime.work import silent
from tests.made import source_of, topical_text

TEXT = "The bank was closed. We sat by the river.\n\nA café stood on the bank.\n"
TOKENS = "the bank was closed | we sat by the river | a café stood on the bank |"


@pytest.fixture
def build(tmp_path):
    def from_content(content, normalisation="default", language="en"):
        return build_corpus(
            tmp_path / "c", [source_of(tmp_path, content)], normalisation, language, silent
        )

    return from_content


def tokens_of(corpus):
    return " ".join(np.array([*corpus.words, "|"])[np.concatenate(list(corpus.shards()))])


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " "),
        TEXT.replace("by the", "by\nthe"),
        *(module.compress(TEXT.encode()) for module in (gzip, bz2, lzma)),
        f'<doc id="1" title="Bank">\n{TEXT.replace("é", "&eacute;<br>")} |a = 1 }}}}\n</doc>\n',
        json.dumps({"id": "1", "title": "Bank", "text": TEXT}),
    ],
)
def test_every_form_of_a_text_gives_the_same_tokens(build, content):
    assert tokens_of(build(content)) == TOKENS


def test_sentences_keep_their_text_file_and_line(build):
    corpus = build("A long first sentence ends here. The Bank\nwas closed. The bank, the bank!\n")
    assert list(corpus.sentences_with(corpus.words.index("bank"))) == [
        ("The Bank was closed.", "file.txt", 1),
        ("The bank, the bank!", "file.txt", 2),
    ]


def test_lines_without_punctuation_stay_apart(build):
    assert build("one sentence on each line of this file\n" * 50).manifest["sentences"] == 50


@pytest.mark.parametrize("seed", range(3))
def test_small_shards_lose_nothing(build, monkeypatch, seed):
    monkeypatch.setattr(shards, "SHARD_TOKENS", 100)
    text = topical_text(90, seed)
    corpus = build(text)
    words = text.lower().replace(".", "").split()
    assert corpus.manifest["shards"] > 5
    assert tokens_of(corpus).replace("|", "").split() == words
    assert dict(zip(corpus.words, corpus.counts, strict=True)) == Counter(words)
    assert list(corpus.counts) == sorted(corpus.counts, reverse=True)
    lines = [n for n, line in enumerate(text.lower().splitlines(), 1) if "ship" in line]
    assert [found.line for found in corpus.sentences_with(corpus.words.index("ship"))] == lines


def test_abbreviations_and_the_language_are_learned_from_the_text(build):
    sentences = [
        "Das zeigt Abb. Eins mit dem Hund.",
        "Wir sehen in Abb. Zwei das Haus.",
        "Es ist nicht so.",
    ]
    filler = " Der Hund und die Katze sind nicht mit uns in dem Haus gewesen." * 3
    corpus = build((" ".join(sentences) + filler + "\n") * 20, language="")
    assert corpus.manifest["language"] == "de"
    assert next(corpus.sentences_with(corpus.words.index("abb"))).text == sentences[0]


def test_bytes_that_are_not_utf8_are_reported_with_their_line(build):
    [note] = build(TEXT.encode("latin-1")).manifest["notes"]
    assert "not UTF-8: 1, first in file.txt, line 3" in note


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "found no text"),
        ("Too short.", "only sentences under 5 words"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        (gzip.compress(TEXT.encode())[:-20], r"byte \d+: truncated"),
    ],
)
def test_unusable_text_is_refused_with_the_cause(build, content, message):
    with pytest.raises(BadFileError, match=message):
        build(content, "thesis")
