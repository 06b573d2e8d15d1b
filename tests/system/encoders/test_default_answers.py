"""What the starter answers with the real default encoder."""

import re

import pytest

from polyseme_services.encoders.loading import load_transformer

# Uses, with words that the definition of their meaning has (model-labelled).
MEANINGS = {
    ("book", "I need to book a flight to Rome."): "arrange|reserve|engage",
    ("book", "She is reading a book about Rome."): "written|pages",
    ("crane", "A crane waded through the marsh and spread its wings."): "bird",
    ("crane", "A crane hoisted the steel beams onto the roof."): "lift",
    ("cell", "The guard locked the prisoner in his cell."): "prison",
    ("leaves", "The leaves of the oak turn brown in autumn."): "plant",
}


@pytest.fixture(autouse=True)
def network():
    return load_transformer("default", may_download=True)


def test_nearly_all_everyday_sentences_get_their_meaning(client):
    found = client.disambiguate_batch(list(MEANINGS))
    wrong = [
        (one.context, one.sense.label)
        for one, meaning in zip(found, MEANINGS.values(), strict=True)
        if not re.search(meaning, one.sense.definition)
    ]
    assert len(wrong) <= 1, wrong
    assert sum(one.decided for one in found) > len(found) / 2
    assert all(one.encoder == "default" and one.wordnet in one.sense.wordnet for one in found)


def test_a_words_only_sense_is_doubted_where_it_does_not_fit(client):
    sentences = "She plays the oboe in an orchestra.", "Prices will oboe sharply next year."
    fitting, unfitting = (client.disambiguate("oboe", sentence) for sentence in sentences)
    assert (fitting.decided, unfitting.decided) == (True, False)
    assert fitting.confidence > unfitting.confidence


def test_each_sentence_of_a_text_passes_through_the_network_once(client, network, monkeypatch):
    text = "The bank sent a crane to the plant. It is so. A bass and a seal swam near the bank."
    client.disambiguate_text(text)  # This encodes any definitions that have no stored vector.
    passed, run = [], network._pass
    monkeypatch.setattr(network, "_pass", lambda batch: passed.extend(batch) or run(batch))
    assert len(client.disambiguate_text(text)) > 4
    assert len(passed) == 2
