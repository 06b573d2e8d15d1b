"""The spaCy component and the scikit-learn transformer, with the real libraries."""

import pickle
import subprocess
import sys

import pytest
import spacy
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from spacy.tokens import Doc

from polyseme import Client, InvalidArgumentError
from polyseme.integrations.sklearn import SenseTagger

FISH = "He caught a big bass and two trout in the lake."
BAND = "She plays bass and sings in a rock band."


def sense_of(text):
    return Client().disambiguate("bass", text, encoder="static").sense.id


def test_a_pipeline_sets_senses_with_one_call_for_each_batch(monkeypatch):
    nlp, calls, call = spacy.blank("en"), [], Client.disambiguate_text_batch
    nlp.add_pipe("polyseme", config={"encoder": "static"})
    monkeypatch.setattr(
        Client, "disambiguate_text_batch", lambda *a, **k: calls.append(1) or call(*a, **k)
    )
    fish, empty, band, phrase = nlp.pipe([FISH, " ", BAND, "I ate a hot dog."], batch_size=2)
    assert (len(calls), len(empty.spans["senses"])) == (2, 0)
    assert fish[4]._.sense == sense_of(FISH) != band[2]._.sense == sense_of(BAND)
    assert fish[0]._.sense is fish[3:5]._.sense is None
    span = phrase.spans["senses"][-1]
    assert (span.text, span._.sense, span._.sense_label) == ("hot dog", span.kb_id_, span.label_)
    assert Doc(nlp.vocab).from_bytes(fish.to_bytes())[4]._.sense == sense_of(FISH)


def test_a_saved_pipeline_loads_in_a_program_that_never_imports_polyseme(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("polyseme", config={"encoder": "static"})
    nlp.to_disk(tmp_path)
    program = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])[4]._.sense)"
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path, FISH], text=True)
    assert printed.strip() == sense_of(FISH)


def test_a_vectoriser_gets_a_token_for_each_sense():
    pipeline = clone(make_pipeline(SenseTagger(encoder="static"), CountVectorizer()))
    pipeline = pickle.loads(pickle.dumps(pipeline.fit([FISH, "", BAND])))
    tokens = set(pipeline.get_feature_names_out())
    assert {token for token in tokens if "bass" in token} == {
        sense_of(text).replace("#", "_") for text in (FISH, BAND)
    }
    [kept] = SenseTagger(keep_words=True, encoder="static").transform([FISH])
    assert f" bass {sense_of(FISH).replace('#', '_')} " in kept


@pytest.mark.parametrize("texts", [FISH, [FISH, None]])
def test_the_transformer_refuses_what_is_no_list_of_texts(texts):
    with pytest.raises(InvalidArgumentError):
        SenseTagger(encoder="static").transform(texts)
