from collections import Counter

import numpy as np
import pytest
from gensim.models.phrases import Phrases, original_scorer
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from polyseme import Client, TrainingSettings, UnknownWordError
from polyseme_services.corpus import batches, phrases
from polyseme_services.corpus.collocations import collocations
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.training.text import TrainingText
from tests.made import corpus_of, invented_words, sentences_of


def sticky_sentences(seed):
    """Many words, some of which tend to bring the next one along."""
    random = np.random.default_rng(seed)
    words, sentences = invented_words(400, seed), []
    for _ in range(900):
        ids = [random.integers(400)]
        while len(ids) < 12:
            sticks = ids[-1] < 60 and random.random() < 0.7
            ids.append(ids[-1] + 1 if sticks else random.integers(400))
        sentences.append([words[i] for i in ids])
    return sentences


def text_of(sentences):
    return "\n".join(map(" ".join, sentences))


def joined_by_gensim(sentences, threshold):
    tokens = sum(map(len, sentences))

    def by_tokens(**counts):  # gensim scales by the size of its table, and word2phrase by the text.
        return original_scorer(**counts | {"len_vocab": tokens})

    model = Phrases(sentences, min_count=5, threshold=threshold)
    model.scoring = by_tokens
    return list(model[sentences])


@pytest.mark.parametrize(("seed", "in_parts"), [(0, False), (1, False), (2, True)])
def test_two_passes_equal_gensims(tmp_path, monkeypatch, seed, in_parts):
    if in_parts:
        monkeypatch.setattr(batches, "BATCH_BYTES", 40_000)
        monkeypatch.setattr(phrases, "PAIRS_AT_ONCE", 4_000)
    sentences = sticky_sentences(seed)
    corpus = corpus_of(tmp_path, text_of(sentences), phrase_threshold=60)
    expected = joined_by_gensim(joined_by_gensim(sentences, 60), 30)
    assert sentences_of(corpus) == list(map(" ".join, expected))
    assert max(word.count("_") for word in corpus.words) == 3
    tokens = np.concatenate([shard.tokens() for shard in corpus.shards])
    assert np.array_equal(
        np.bincount(tokens[tokens >= 0], minlength=len(corpus.words)), corpus.stored_counts()
    )


@pytest.mark.parametrize("seed", range(2))
def test_a_word_is_counted_and_found_inside_phrases_too(tmp_path, seed):
    sentences = sticky_sentences(seed)
    corpus = corpus_of(tmp_path, text_of(sentences), phrase_threshold=60)
    counts = {w: n for w, n in zip(corpus.words, corpus.counts, strict=True) if "_" not in w}
    assert counts == Counter(word for sentence in sentences for word in sentence)
    assert corpus.manifest["tokens"] == 900 * 12
    for word in invented_words(400, seed)[:60:7]:
        found = [sentence.text.split() for sentence in sentences_with(corpus, corpus.ids[word])]
        assert found == [sentence for sentence in sentences if word in sentence]


@pytest.mark.parametrize(("seed", "max_words"), [(0, 0), (1, 400)])
def test_training_reads_the_same_words_with_phrases_sometimes_whole(tmp_path, seed, max_words):
    sentences = sticky_sentences(seed)
    corpus = corpus_of(tmp_path, text_of(sentences), phrase_threshold=60)
    text = TrainingText(corpus, TrainingSettings(max_words=max_words))
    words, size = np.array([*corpus.words, "\n"], object), len(text.counts)
    epochs = [text.read(corpus.shards[0].tokens(), seen) for seen in range(200)]
    for tokens in epochs[:5]:
        read = " ".join(words[tokens]).replace("_", " ").splitlines()
        assert [line.split() for line in read] == sentences
        assert "_" in "".join(words[tokens])
        assert "_" not in "".join(words[tokens[tokens >= size]])
    times = np.bincount(np.concatenate(epochs) + 1, minlength=size + 1)[1 : size + 1]
    assert times / len(epochs) == pytest.approx(text.counts, abs=1)


def in_distinct_sentences(phrase, times):
    return "".join(f"{phrase} {word}\n" for word in invented_words(times))


def test_a_phrase_is_read_whole_half_of_the_time(tmp_path):
    corpus = corpus_of(tmp_path, in_distinct_sentences("New York", 40), phrase_threshold=1)
    counts = TrainingText(corpus, TrainingSettings()).counts
    assert dict(zip(corpus.words, counts, strict=False)) == {"new": 20, "york": 20, "new_york": 20}


def test_a_step_towards_a_longer_phrase_gets_no_vector(tmp_path):
    corpus = corpus_of(tmp_path, in_distinct_sentences("Rio de Janeiro", 40), phrase_threshold=1)
    counts = TrainingText(corpus, TrainingSettings()).counts
    assert dict(zip(corpus.words, counts, strict=False)) == dict.fromkeys(
        ["rio", "de", "janeiro", "rio_de_janeiro"], 20
    )
    assert corpus.manifest["words"] == 4 + 40


@pytest.mark.parametrize("seed", range(2))
def test_a_phrase_is_found_however_the_words_around_it_were_joined(tmp_path, seed):
    lines = text_of(sticky_sentences(seed)).split("\n")
    corpus = corpus_of(tmp_path, "\n".join(lines), phrase_threshold=60)
    for token in np.flatnonzero(corpus.phrases.is_phrase):
        spaced = corpus.words[token].replace("_", " ")
        found = [sentence.text for sentence in sentences_with(corpus, token)]
        assert found == [line for line in lines if spaced in line]


@pytest.mark.parametrize(
    ("written", "spaced", "expected"),
    [
        (100, 20, {"max_size": 100, "max‿size": 20, "max": 20}),
        (2, 100, {"max_size": 2, "max‿size": 100, "max": 100}),
        (1, 200, {"max_size": 201, "max": 201}),
    ],
)
def test_an_identifier_is_not_its_phrase_unless_it_is_a_stray(tmp_path, written, spaced, expected):
    text = "set max_size\n" * written + "max size\n" * spaced
    corpus = corpus_of(tmp_path, text, phrase_threshold=1, phrase_passes=1)
    counts = dict(zip(corpus.words, corpus.counts, strict=True))
    assert counts == expected | {"set": written, "size": expected["max"]}


@pytest.mark.parametrize("passes", [0, 1])
def test_a_model_tells_an_identifier_from_its_phrase(tmp_path, monkeypatch, passes):
    filler = " ".join(invented_words(200))
    (tmp_path / "t.txt").write_text("Set max_size.\nMax size.\nNew York.\n" * 20 + filler)
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "store"))
    client = Client()
    client.create_corpus(tmp_path / "t.txt", "t", phrase_passes=passes, phrase_threshold=5)
    client.train_vectors("t", "t", min_count=1, dimensions=8, epochs=1)
    for typed, sentence in [("max_size", "Set max_size."), ("max size", "Max size.")]:
        assert {found.text for found in client.examples(typed, k=50, model="t")} == {sentence}
    assert client.tps("MAX_SIZE", model="t").word == "max_size"
    assert client.embed("max size", model="t").vector != client.embed("max_size", model="t").vector
    if passes:
        found = [client.tps(typed, model="t").word for typed in ("Max Size", "new_york")]
        assert found == ["max‿size", "new_york"]
    else:
        with pytest.raises(UnknownWordError, match="Did you mean: max_size"):
            client.neighbours("max size", model="t")


def test_a_chinese_phrase_has_no_underscore(tmp_path):
    corpus = corpus_of(
        tmp_path, "蓝色阀门。\n" * 20 + "别的。\n" * 200, language="zh", phrase_threshold=2
    )
    assert corpus.phrases.is_phrase[corpus.ids["蓝色阀门"]]


def test_no_passes_keep_single_words(tmp_path):
    text = text_of(sticky_sentences(0))
    corpus = corpus_of(tmp_path, text, phrase_passes=0, phrase_threshold=1)
    assert sentences_of(corpus) == text.split("\n")


@pytest.mark.parametrize("seed", range(2))
def test_collocations_are_nltks_on_the_text_before_its_phrases_were_joined(tmp_path, seed):
    sentences = sticky_sentences(seed)
    corpus = corpus_of(tmp_path, text_of(sentences), phrase_threshold=60)
    finder = BigramCollocationFinder.from_documents(sentences)
    finder.apply_freq_filter(2)
    scored = finder.score_ngrams(BigramAssocMeasures.pmi)
    for word in invented_words(400, seed)[:100:9]:
        found = collocations(corpus, corpus.ids[word])
        expected = {pair: pmi for pair, pmi in scored if word in pair and pmi > 0}
        assert {(c.first, c.second): c.pmi for c in found} == pytest.approx(expected)
        assert [c.count for c in found] == [finder.ngram_fd[c.first, c.second] for c in found]
