import numpy as np
import pytest
from wordfreq import top_n_list

from polyseme_services.text.language import detect_language, in_frequency_order
from tests.made import GERMAN, invented_words


@pytest.mark.parametrize("language", ["en", "de", "fr", "nl", "bg"])
def test_the_language_is_found_in_any_order(language):
    words = top_n_list(language, 30_000)
    assert in_frequency_order(words)
    assert not in_frequency_order(sorted(words))
    assert detect_language(words) == detect_language(sorted(words)) == language


def test_german_words_that_are_also_english_count_for_german():
    assert detect_language(GERMAN) == "de"


def test_common_words_among_many_rare_ones_suffice_only_in_a_shuffled_file():
    words = invented_words(20_000) + top_n_list("en", 3000)
    assert detect_language(list(np.random.default_rng(0).permutation(words))) == "en"
    assert detect_language([word[:4] for word in words[:100]] + words) == ""


@pytest.mark.parametrize("words", [[], ["1", "2"], invented_words(50)])
def test_no_language_is_guessed_for_what_is_none(words):
    assert detect_language(words) == ""
