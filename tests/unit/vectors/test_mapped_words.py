import random

import pytest

from polyseme_services.vectors import mapped_words as word_table
from polyseme_services.vectors.vocabulary import Vocabulary


@pytest.mark.parametrize("seed", range(5))
def test_a_mapped_vocabulary_answers_as_a_list_and_a_dictionary_do(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    spellings = [
        "".join(chance.choices('aAéÉ_,"\\ \n\u2028日', k=chance.randint(1, 3))) for _ in range(900)
    ]
    words = list(dict.fromkeys(spellings[:600]))
    monkeypatch.setattr(word_table, "MOST_WORDS_WITHOUT_TABLE", 0)
    word_table.write_words(tmp_path, words)
    table = word_table.MappedWords(tmp_path)
    assert (list(table), table[-1], table[5:50:3]) == (words, words[-1], words[5:50:3])
    mapped, plain = Vocabulary(table, "m"), Vocabulary(words, "m")
    for kind in ("rows", "folded_rows"):
        ours, expected = getattr(mapped, kind), getattr(plain, kind)
        assert dict(ours) == expected
        assert list(map(ours.get, spellings)) == list(map(expected.get, spellings))
