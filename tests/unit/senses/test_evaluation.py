import numpy as np
import pytest

from polyseme import BadFileError
from polyseme_services.corpus.merging import merge_words
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.evaluation.agreement import paired_f
from polyseme_services.senses.evaluation.planting import choose_pairs
from polyseme_services.senses.evaluation.semeval import read_instances, read_key, score_key
from tests.made import corpus_of, sentences_of, source_of


def test_scores_are_averaged_over_words_by_their_instances():
    # The three instances of a are grouped rightly, and the two of b are wrongly joined.
    gold = {"a.n.1": "x", "a.n.2": "x", "a.n.3": "y", "b.n.1": "x", "b.n.2": "y"}
    scores = score_key(gold, dict(zip(gold, [1, 1, 2, 1, 1], strict=True)))
    assert (scores["v_measure"], scores["paired_f"]) == pytest.approx((60, 60))


def test_paired_f_counts_a_singleton_as_a_pair():
    # The classes have 3 + 1 pairs and the clusters 1 + 1 + 1. They share ab, and d alone.
    assert paired_f(list("xxxy"), [1, 1, 2, 3]) == pytest.approx(2 * 2 / (4 + 3))


@pytest.mark.parametrize(
    ("system", "v", "f"), [("duluth-wsi", 9.0, 41.05), ("random", 4.6, 32.05), ("", 0, 63.43)]
)
def test_the_scores_are_those_of_the_official_scorers(data, system, v, f):
    gold = read_key(Source(data / "semeval2010" / "all.key", "all.key"))
    path = data / "semeval2010" / "systems" / f"{system}.key"
    scores = score_key(gold, read_key(Source(path, system)) if system else dict.fromkeys(gold, 0))
    assert (round(scores["v_measure"], 1), round(scores["paired_f"], 2)) == (v, f)


def test_a_key_is_read_as_windows_saves_it_and_the_heaviest_label_counts(tmp_path):
    text = "\ufeffa.n a.n.1 x/0.2 y/0.8\r\n\r\na.n\ta.n.2 x !! a comment\r\n"
    assert read_key(source_of(tmp_path, text)) == {"a.n.1": "y", "a.n.2": "x"}


@pytest.mark.parametrize("line", ["a.n", "a.n a.n.2", "a.n a.n.2 x/heavy"])
def test_a_bad_key_names_its_line(tmp_path, line):
    with pytest.raises(BadFileError, match="line 2"):
        read_key(source_of(tmp_path, f"a.n a.n.1 x\n{line}\n"))


@pytest.mark.parametrize("text", ["", "<a><b>", "<a><b>no target</b></a>"])
def test_a_bad_file_of_instances_is_named(tmp_path, text):
    with pytest.raises(BadFileError, match=r"file\.txt"):
        read_instances(source_of(tmp_path, text))


def test_merging_replaces_one_word_by_the_other_and_keeps_the_order_of_counts(tmp_path):
    corpus = corpus_of(tmp_path, "Cat cat cat dog.\nDog eel eel fox.\n", phrase_passes=0)
    pairs = np.array([[corpus.ids["dog"], corpus.ids["eel"]]])
    merged, new_ids = merge_words(tmp_path / "merged", corpus, pairs)
    assert sentences_of(merged) == ["cat cat cat dog", "dog dog dog fox"]
    assert (merged.words, merged.counts.tolist()) == (["dog", "cat", "fox"], [4, 3, 1])
    assert new_ids[pairs].tolist() == [[0, 0]]


def test_pairs_are_one_sense_nouns_of_like_frequency_and_controls_match_them(starter):
    pairs, controls = choose_pairs(starter, 200, seed=0)
    rows, counts = np.append(pairs, controls), starter.counts
    assert len(set(rows.tolist())) == 600
    assert all(wordnet.sense_count(starter.words[row]) == 1 for row in rows)
    assert (counts[pairs[:, 0]] <= 4 * counts[pairs[:, 1]]).all()
    assert np.median(counts[controls] / counts[pairs].sum(axis=1)) == pytest.approx(1, abs=0.02)
    assert not {*map(tuple, pairs)} & {*map(tuple, choose_pairs(starter, 200, seed=1)[0])}
