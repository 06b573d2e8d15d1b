import unicodedata

import numpy as np
import pytest
from num2words import CONVERTER_CLASSES

from polyseme import Client
from polyseme_services.text import spelling
from polyseme_services.text.normalisation import Normaliser


@pytest.mark.parametrize(
    ("normalisation", "language", "sentence", "tokens"),
    [
        ("thesis", "en", "I'll go out-of-the-box, won’t I?", "i will go out of the box will not i"),
        ("thesis", "en", "The 21st of 10 isn't Ann's.", "the twenty first of ten is not ann"),
        ("default", "bg", "България има 28 области", "българия има 28 области"),
        ("default", "en", "a caf\ufffd, na\ufffdve/plain", "a plain"),
        ("default", "en", "Short ﬁnal soft\xadware.", "short final software"),
        ("default", "en", "Fit XR-200, 100234 or v3.5 in C++.", "fit xr-200 100234 or v3.5 in c++"),
        ("default", "en", "Take 12 x-rays; see max_size.", "take twelve x-rays see max_size"),
        ("default", "de", "Gro\u0308ße 3 der Straße", "größe drei der straße"),
        ("default", "nb", "Blåbær 2", "blåbær to"),
        ("default", "hi", "हिन्दी भाषा", "हिन्दी भाषा"),
        ("default", "sw", "Watoto 3", "watoto 3"),
        ("thesis", "en", "a b c d " + "9" * 400, "a b c d " + "9" * 400),
    ],
)
def test_tokens(normalisation, language, sentence, tokens):
    assert Normaliser(normalisation, language).words(sentence) == tokens.split()


@pytest.mark.parametrize("language", sorted(CONVERTER_CLASSES))
def test_no_number_stops_any_language(language):
    normaliser = Normaliser("thesis", language)
    assert all(normaliser.words("9" * digits) for digits in (1, 4, 7, 10, 13, 15, 400, 5000))


def test_composing_agrees_with_unicodes_normal_form():
    random, letters = np.random.default_rng(0), list("aeoÅ가ᄀ ᅡ.=\u0301\u0323\u0338\u05b4\u0f73")
    for _ in range(500):
        text = "".join(random.choice(letters, 80))
        assert spelling.composed(text) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0f73", "\U0001d165\u0334"])
def test_no_call_sorts_a_long_run_of_combining_marks(monkeypatch, marks):
    """Sorting takes quadratic time, and cannot be interrupted."""
    normalize, client, text = unicodedata.normalize, Client(), f"bank a{marks * 75_000} bank"
    runs = []

    def measuring(form, given):
        runs.append(sum(map(given.count, marks)))
        return normalize(form, given) if runs[-1] < 1000 else given

    monkeypatch.setattr(unicodedata, "normalize", measuring)
    assert client.disambiguate_text(text)
    assert client.disambiguate("bank", text).word == "bank"
    assert client.embed(text).words == 2
    assert client.induce("bank", [text])
    assert client.complete(text) == []
    assert 0 < max(runs) <= 30
