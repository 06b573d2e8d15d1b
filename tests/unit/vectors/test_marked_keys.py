"""A model whose keys are such as /c/en/bank or bank_NOUN is treated as one of their words."""

import numpy as np
import pytest
import wordfreq

from polyseme import Client
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.polysemy.counts.labels import labels_for
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.marked_keys import unmarked_words
from tests.made import model_of, random_matrix

WORDS = wordfreq.top_n_list("en", 1_000)
MATRIX = random_matrix(len(WORDS), 4)
PATTERNS = ["/c/en/{}", "{}_NOUN", "{}|VERB"]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_language_is_detected(pattern, name):
    keys = list(map(pattern.format, WORDS))
    assert Client().import_vectors((keys, MATRIX), name, vectors_only=True).language == "en"


@pytest.mark.parametrize("pattern", PATTERNS)
def test_frequencies_and_labels_are_those_of_the_words(pattern, tmp_path):
    plain = model_of(tmp_path / "plain", WORDS, MATRIX, "en")
    marked = model_of(tmp_path / "marked", map(pattern.format, WORDS), MATRIX, "en")
    np.testing.assert_array_equal(Frequencies(marked).both_logs, Frequencies(plain).both_logs)
    table = LabelTable("table", {word: 1 + len(word) % 2 for word in WORDS}, [])
    for source in (None, table):
        ours, expected = labels_for(marked, source)[0], labels_for(plain, source)[0]
        assert (ours.senses.tolist(), ours.folds.tolist()) == (
            expected.senses.tolist(),
            expected.folds.tolist(),
        )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ban", ["/c/en/bank", "/c/de/band"]),
        ("/c/en/ba", ["/c/en/bank", "/c/en/bat"]),
        ("/C/DE/", ["/c/de/band"]),
    ],
)
def test_the_start_of_a_word_or_of_a_key_is_completed(typed, expected, tmp_path):
    model = model_of(tmp_path, ["/c/en/bank", "/c/de/band", "/c/en/bat"], MATRIX[:3])
    assert list(model.vocabulary.completions(typed)) == expected


def test_keys_of_another_language_stay_whole():
    assert unmarked_words(["/c/de/gift", "/c/en/gift"], "en") == ["/c/de/gift", "gift"]
    assert unmarked_words(["/c/de/gift", "/c/en/gift"]) == ["/c/de/gift", "/c/en/gift"]
