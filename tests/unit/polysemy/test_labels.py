import shutil

import nltk
import pytest
from nltk.corpus.reader import WordNetCorpusReader
from wordfreq import top_n_list

from polyseme import BadFileError, MissingDataError
from polyseme_services.polysemy.counts.folds import family_folds
from polyseme_services.polysemy.counts.label_table import LabelTable, read_label_table
from polyseme_services.polysemy.counts.labels import labels_for
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.dictionary.families import families
from polyseme_services.senses.dictionary.wordnet.relations import related_words
from tests.made import invented_words, model_of, random_matrix, source_of


@pytest.mark.parametrize(
    ("word", "senses"), [("bank", 18), ("Solution", 5), ("geese", 3), ("oxygen", 1), ("the", None)]
)
def test_wordnets_counts(word, senses):
    assert wordnet.sense_count(word) == senses


@pytest.mark.filterwarnings("ignore:The multilingual")
def test_counts_and_relations_equal_nltks(data, starter, tmp_path, monkeypatch):
    shutil.unpack_archive(data / "nltk_data/corpora/wordnet.zip", tmp_path / "corpora")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    oracle = WordNetCorpusReader(nltk.data.find("corpora/wordnet"), None)
    words = starter.words[::5]
    assert [wordnet.sense_count(word) or 0 for word in words] == [
        len(oracle.synsets(word)) for word in words
    ]
    for word in words[:600]:
        synsets, own = oracle.synsets(word), wordnet.lemmas(word)
        lemmas = [lemma for synset in synsets for lemma in synset.lemmas()]
        # NLTK's copy breaks one cycle among the verbs, in this direction only.
        below = [low for high in synsets for low in high.hyponyms() if high in low.hypernyms()]
        expected = {
            "synonym": lemmas,
            "antonym": [a for one in lemmas if one.name().lower() in own for a in one.antonyms()],
            "hypernym": [one for s in synsets for above in s.hypernyms() for one in above.lemmas()],
            "hyponym": [one for synset in below for one in synset.lemmas()],
        }
        assert {relation: set(found) for relation, found in related_words(word).items()} == {
            relation: {one.name() for one in found if one.name().lower() not in own}
            for relation, found in expected.items()
        }


@pytest.mark.parametrize(
    ("language", "family", "stranger"),
    [
        ("en", "bank banks banking banked", "band"),
        ("en", "mouse mice", "moose"),
        ("en", "code codes coded", "cob"),
        ("en", "man men", "mean"),
        ("de", "haus häuser hauses", "haut"),
        ("", "kitabu kitabuni", "mtoto"),
    ],
)
def test_forms_of_a_word_are_one_family(language, family, stranger):
    other, *names = families([stranger, *family.split()], language)
    assert len(set(names)) == 1
    assert other not in names


def test_words_that_share_a_dictionary_entry_share_a_fold(starter):
    folds = {}
    for word, fold in zip(starter.words, family_folds(starter.words, "en"), strict=True):
        for lemma in wordnet.lemmas(word):
            assert folds.setdefault(lemma, fold) == fold, word


@pytest.mark.parametrize("stated", ["de", "en"])
def test_wordnet_never_labels_german(tmp_path, stated):
    words = top_n_list("de", 5000)
    assert sum(map(bool, map(wordnet.sense_count, words))) > 300
    with pytest.raises(MissingDataError, match=r'the words are in "de".*`language`'):
        labels_for(model_of(tmp_path, words, random_matrix(5000), stated), None)


@pytest.mark.parametrize("counts", [[1, 2] * 20, [3] * 200], ids=["few", "all polysemous"])
def test_labels_that_teach_nothing_are_refused(tmp_path, counts):
    words = invented_words(200)
    table = LabelTable("t", dict(zip(words, counts, strict=False)), [])
    with pytest.raises(MissingDataError, match="Too few labels"):
        labels_for(model_of(tmp_path, words, random_matrix(200)), table)


def test_a_table_matches_any_case_but_prefers_its_own(tmp_path):
    filler = dict(zip(invented_words(200), [1, 2] * 100, strict=True))
    model = model_of(tmp_path, ["Essen", "essen", "new_york", "haus", *filler], random_matrix(204))
    table = LabelTable("t", {"essen": 2, "Essen": 3, "New York": 4, "absent": 1, **filler}, [])
    labels, notes = labels_for(model, table)
    assert list(labels.senses[:4]) == [3, 2, 4, 0]
    assert notes == ["Words of t that the model lacks: 1."]


@pytest.mark.parametrize(
    "content",
    [
        "bank,18\nnew york,3\n",
        "\ufeffword;count\r\nbank;18\r\n;\r\nnew york;3\r\n",
        "My labels\n\nWort\tAnzahl\nbank\t18.0\nnew york\t3.0",
        '"bank","18",\n"new york", 3,\nbank,18\n',
        "Labels, first draft\nword,senses\nbank,1.8E+01\nnew york,3\n",
        "bank   18\nnew york 3\n",
        ",senses,word,note\n0,18,bank,x\n1,3,new york,\n",
    ],
)
def test_every_form_of_a_table_gives_the_same_counts(tmp_path, content):
    assert read_label_table(source_of(tmp_path, content)).senses == {"bank": 18, "new york": 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("bank,18\nbass,many\n", 'line 2: expected a word and a whole number.*"bass,many"'),
        ("word,senses\nbank,n/a\nbass,9\n", "line 2"),
        ("Wort;Anzahl\nbank;\nbass;9\n", "line 2"),
        ("bank,18\nbass,2.5\n", "line 2"),
        ("bank,18\nbass,0\n", "line 2"),
        ("bank,18\nbass,\n", "line 2"),
        ("bank,18\nbank,3\n", "line 2: .* 3 senses here and 18 above"),
        ("bank,18\ncafé,1\n".encode("latin-1"), "line 2: not UTF-8"),
        ("bank\nbass\n", "line 1"),
        ("\n", "empty"),
    ],
)
def test_a_bad_table_is_refused_with_the_line(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        read_label_table(source_of(tmp_path, content))
