import numpy as np
import pytest
from nltk.tokenize.punkt import PunktSentenceTokenizer

from polyseme import BadFileError
from polyseme_services.corpus import batches
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import silent
from polyseme_services.text import pieces
from polyseme_services.text.documents import reading
from polyseme_services.text.documents.passages import FaultTally
from polyseme_services.text.sentences import SentenceSplitter
from polyseme_services.vectors.files.reading import holds_vectors
from tests.made import corpus_of, invented_words, sentences_of, source_of


def test_sentences_keep_their_text_file_and_line(tmp_path):
    text = "A long first sentence ends here. The Bank\nwas  closed. The bank, the bank!\n"
    corpus = corpus_of(tmp_path, text)
    assert list(sentences_with(corpus, corpus.ids["bank"])) == [
        ("The Bank was closed.", "file.txt", 1),
        ("The bank, the bank!", "file.txt", 2),
    ]


def test_lines_without_punctuation_stay_apart(tmp_path):
    corpus = corpus_of(tmp_path, "one sentence on each line of this file\n" * 50)
    assert corpus.manifest["sentences"] == 50


def test_a_corpus_on_one_line_is_read_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "LONGEST_PASSAGE", 40_000)
    words = invented_words(9_999)
    sentences = sentences_of(corpus_of(tmp_path, " ".join(words)))
    assert " ".join(sentences).split() == words
    assert max(len(sentence.split()) for sentence in sentences) == 1_000


@pytest.mark.parametrize("seed", range(5))
def test_pieces_are_those_of_split(seed, monkeypatch):
    monkeypatch.setattr(pieces, "_FIRST_TABLE_BITS", 2)
    random = np.random.default_rng(seed)
    text = "".join(random.choice(list("aåя.  \t\n"), 700 * seed))
    found = pieces.split_pieces(text.encode())
    assert [found.distinct[number] for number in found.text] == text.split()
    assert found.distinct == list(dict.fromkeys(text.split()))


def test_sentences_end_where_punkt_ends_them(data):
    source = Source(data / "wikipedia" / "enwiki-00.txt.bz2", "wiki")
    passages = reading.read_passages(source, "", FaultTally(), silent, holds_vectors)
    lines = [" ".join(next(passages).text.split()) for _ in range(700)]
    splitter = SentenceSplitter("\n".join(lines), "en")
    punkt = PunktSentenceTokenizer(splitter._learned)
    ours, theirs = set(), set()
    for number, line in enumerate(lines):
        cut = pieces.split_pieces(line.encode())
        ours |= {(number, at + 1) for at in np.flatnonzero(splitter.ends(*cut[:2])[:-1])}
        theirs |= {
            (number, len(line[:end].split())) for _, end in [*punkt.span_tokenize(line)][:-1]
        }
    assert len(ours & theirs) > 0.99 * len(ours | theirs) > 1_000


def test_abbreviations_and_the_language_are_learned_from_the_text(tmp_path):
    sentences = [
        "Das zeigt Tab. Eins mit dem Hund.",
        "Wir sehen in Tab. Zwei das Haus.",
        "Es ist nicht so.",
    ]
    filler = " Der Hund und die Katze sind nicht mit uns in dem Haus gewesen." * 3
    corpus = corpus_of(tmp_path, (" ".join(sentences) + filler + "\n") * 20, language="")
    assert corpus.manifest["language"] == "de"
    assert next(sentences_with(corpus, corpus.ids["tab"])).text == sentences[0]


@pytest.mark.parametrize(
    ("language", "text", "sentences"),
    [
        ("de", "Am 3. Mai kam z.B. Jörg. Schön!", ["am drei mai kam z b jörg", "schön"]),
        ("nb", "Den 17. Mai så vi f.eks. Åse. Gøy!", ["den sytten mai så vi f eks åse", "gøy"]),
        ("bg", "Виж напр. София. Има 2 реки.", ["виж напр софия", "има 2 реки"]),
        ("en", "We were 3. Then Dr. Who came.", ["we were three", "then dr who came"]),
    ],
)
def test_the_language_drives_sentences_and_numbers(tmp_path, language, text, sentences):
    assert sentences_of(corpus_of(tmp_path, text, language=language)) == sentences


def test_short_sentences_are_counted_where_they_are_dropped(tmp_path):
    corpus = corpus_of(tmp_path, "Too short. This one is long enough. No!", normalisation="thesis")
    assert sentences_of(corpus) == ["this one is long enough"]
    assert corpus.words == sentences_of(corpus)[0].split()
    assert corpus.manifest["notes"] == ["Sentences under 5 words, left out: 2."]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "found no text"), (" \n…\n", "found no text"), ("Too short.", "under 5 words")],
)
def test_an_empty_corpus_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        corpus_of(tmp_path, content, normalisation="thesis")


def test_a_task_in_another_process_names_its_bad_file(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_GROUP_BYTES", 1)
    files = source_of(tmp_path, "Fine."), source_of(tmp_path, "a,b\n1,2", "bad.csv")
    with pytest.raises(BadFileError, match=r'bad\.csv has no text in a field "text"'):
        corpus_of(tmp_path, *files)


def test_chinese_is_refused_until_its_words_are_split(tmp_path):
    spaced = "我们 今天 下午 在 图书馆 里 读 了 很多 有趣 的 书。\n" * 20
    with pytest.raises(BadFileError, match="no spaces between its words"):
        corpus_of(tmp_path, spaced.replace(" ", ""), language="")
    assert "图书馆" in corpus_of(tmp_path, spaced, language="").words
