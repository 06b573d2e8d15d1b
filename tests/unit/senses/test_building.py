import csv

import numpy as np
import pytest

from polyseme import (
    Client,
)
from polyseme.spreadsheet import save_table
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.forms import base_forms


@pytest.mark.parametrize(
    ("word", "meanings"),
    [
        ("solution", ["aqueous dilute", "problem solve"]),
        ("bass", ["guitar drums", "trout fish"]),
        ("bank", ["lender monetary", "river"]),
        ("mouse", ["rat rodent", "keyboard cursor"]),
        ("python", ["perl php", "monty cleese"]),
    ],
)
def test_the_starter_shows_the_best_known_senses(word, meanings):
    senses = Client().senses(word).senses
    named = [[s.id for s in senses if set(s.words) & set(names.split())] for names in meanings]
    assert all(named)
    assert named[0] != named[1]


def test_most_frequent_nouns_with_one_sense_in_wordnet_get_one(starter):
    nouns = [w for w in starter.words[:10_000] if "_" not in w]
    nouns = [w for w in nouns if wordnet.entries(w) == [("noun", w, 1)]]
    assert np.mean([len(p.senses) == 1 for p in Client().predict_polysemy_batch(nouns)]) >= 0.8


def test_a_word_is_ambiguous_just_when_it_has_several_senses(starter):
    for found in Client().predict_polysemy_batch(starter.words[::13]):
        assert found.ambiguous == (len(found.senses) > 1) == (found.ambiguity > 0.5)


def test_the_starter_credits_examples_for_two_thousand_words():
    shown = [found for found in Client().ambiguous(20_000) if found.senses[0].examples]
    assert len(shown) > 1_990
    examples = [e for found in shown for sense in found.senses for e in sense.examples]
    assert all(example.file.startswith("Wikipedia: ") for example in examples)


@pytest.mark.parametrize(
    ("language", "word", "form", "other"),
    [
        ("en", "leaf", "leaves", "leafy"),
        ("en", "kubelet", "kubelets", "kube"),
        ("de", "schloss", "schlösser", "schlüssel"),
        ("cs", "zámek", "zámekem", "zámořský"),
    ],
)
def test_a_form_leads_to_its_word(language, word, form, other):
    bases = base_forms(language)
    assert bases(word)[0] in bases(form)
    assert bases(word)[0] not in bases(other)


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@a", "\t=a", 'a";=1'])
def test_no_cell_starts_a_formula(tmp_path, text):
    save_table(tmp_path / "a.csv", [["word", "senses"], [text, text]], False)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        _, row = csv.reader(file)
    assert row[0].removeprefix("'") == text
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
