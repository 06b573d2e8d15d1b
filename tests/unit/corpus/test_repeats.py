import numpy as np
import pytest

from polyseme import Client
from polyseme_services.corpus import batches, reading, repeats
from polyseme_services.corpus.merging import merge_words
from polyseme_services.corpus.shards import END
from tests.made import corpus_of, invented_words, sentences_of, source_of, text_with_homonym

NOTICE = "This message is meant for its addressee alone, who may\nnot pass it on to anybody else."
WORDS = invented_words(3_000)


def paragraphs(number, count=3):
    chosen = np.random.default_rng(number).choice(WORDS, (count, 12))
    return "\n\n".join(" ".join(words).capitalize() + "." for words in chosen)


def folder_of(tmp_path, texts):
    return corpus_of(tmp_path, *(source_of(tmp_path, t, f"{n}.txt") for n, t in enumerate(texts)))


@pytest.mark.parametrize("own", [1, 100])
def test_what_opens_or_closes_many_files_is_left_out(tmp_path, monkeypatch, own):
    monkeypatch.setattr(reading, "_GROUP_BYTES", 300)
    texts = [paragraphs(number, own) for number in range(8)]
    notices = [NOTICE, NOTICE.replace("\n", " ")] * 4
    corpus = folder_of(tmp_path, map("Home\n\n{}\n\n{}".format, texts, notices))
    assert sentences_of(corpus) == sentences_of(folder_of(tmp_path, texts))
    assert 'left out: 16 (such as "This message is' in corpus.manifest["notes"][0]


@pytest.mark.parametrize(
    "texts",
    [
        [paragraphs(0)] * 2 + [paragraphs(number) for number in range(1, 6)],
        [paragraphs(0)] * 9 + [paragraphs(number) for number in range(1, 6)],
        [f"{paragraphs(0, 90)}\n\n{paragraphs(number, 8)}" for number in range(1, 21)],
        [f"{paragraphs(n, 9)}\n\n{NOTICE}\n\n{paragraphs(n + 9, 9)}" for n in range(8)],
    ],
    ids=["a copy", "many copies", "versions", "in the middle"],
)
def test_real_text_that_recurs_keeps_its_words(tmp_path, texts):
    assert folder_of(tmp_path, texts).manifest["tokens"] == len(" ".join(texts).split())


def test_one_short_text_in_many_formats_keeps_its_words(tmp_path):
    names = ["a.txt", "a.md", "a.html", "a.rst", "a.text", "a.htm"]
    files = [
        source_of(tmp_path, f"{paragraphs(n)}\n\n{NOTICE}", name) for n, name in enumerate(names)
    ]
    files[2] = source_of(tmp_path, f"<p>{paragraphs(2)}<p>{NOTICE}", "a.html")
    corpus = corpus_of(tmp_path, *files, phrase_passes=0)
    assert corpus.counts[corpus.ids["addressee"]] == 6


@pytest.mark.parametrize("seed", range(3))
def test_the_marked_sentences_are_the_later_copies(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(batches, "BATCH_BYTES", 3_000)
    monkeypatch.setattr(repeats, "_SENTENCES_AT_ONCE", 70)
    random = np.random.default_rng(seed)
    lines = [" ".join(random.choice(WORDS[:4], random.integers(1, 6))) for _ in range(300)]
    corpus = corpus_of(tmp_path, ".\n".join(lines), phrase_threshold=0.5)
    kept = []
    for shard in corpus.shards:
        tokens = shard.tokens()
        cut = random.integers(len(tokens))
        kept += [*tokens[~np.append(shard.is_repeat(0, cut), shard.is_repeat(cut, len(tokens)))]]
    distinct = " ".join(dict.fromkeys(lines)).split()
    words = corpus.single_words(np.array(kept))
    assert [corpus.words[token] for token in words[words != END]] == distinct
    assert corpus.counts_once[corpus.ids[WORDS[0]]] == distinct.count(WORDS[0])
    pair = np.array([[corpus.ids[word] for word in WORDS[:2]]])
    assert merge_words(tmp_path / "merged", corpus, pair)[0].length_once() == len(distinct)


def test_a_text_that_is_all_repeats_counts_once_and_still_trains(tmp_path, name):
    (tmp_path / "a.txt").write_text("Herons wade. Kettles boil.\n" * 200)
    assert corpus_of(tmp_path, (tmp_path / "a.txt").read_text()).length_once() == 4
    client = Client()
    model = client.train(tmp_path / "a.txt", name, phrase_passes=0)
    assert "repeat another word for word" in model.notes[0]
    assert client.neighbours("herons", 1, model=name)
    assert len(client.examples("kettles", 300, model=name)) == 200


def test_a_pasted_sentence_adds_nothing_to_senses(tmp_path, name):
    text, groups = text_with_homonym(topics=10, sentences=3_000)
    pasted = f"Zorb crane {' '.join(groups[5][:6])}.\n"
    (tmp_path / "a.txt").write_text(text + pasted * 200)
    client = Client()
    client.train(tmp_path / "a.txt", name, dimensions=24, epochs=8, phrase_passes=0, threads=1)
    assert len(client.examples("zorb", 300, model=name)) == 200
    assert "1 times apart from repeated" in client.senses("zorb", model=name).note
    near = {one.word for one in client.neighbours("crane", 20, model=name)}
    assert not near & set(groups[5])
    first, *_ = client.senses("crane", model=name).senses
    assert set(first.words) <= set(groups[0])
    assert first.share > 0.5
