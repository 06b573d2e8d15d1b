import unicodedata

import numpy as np
import pytest
import regex
import wordfreq
from icu4py.breakers import WordBreaker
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
        ("default", "tr", "IRMAK Irmak İzmir'de I\u0307NCİ", "ırmak ırmak izmir de inci"),
        ("default", "en", "İzmir IRMAK", "izmir irmak"),
        ("default", "uk", "п'ять п’ять пʼять за\u0301мок", "п'ять п'ять п'ять замок"),
        ("default", "fa", "نامه\u200cها كوچك\u200c", "نامه\u200cها کوچک"),
        ("default", "ar", "بَيْت بيـــت ﺑﻴﺖ", "بيت بيت بيت"),
        ("default", "he", "\u200fמנכ\"ל מנכ״ל ג'ירפה שָׁלוֹם", "מנכ״ל מנכ״ל ג׳ירפה שלום"),
        ("default", "si", "ශ්\u200dරී", "ශ්\u200dරී"),
        (
            "default",
            "fr",
            "Jusqu’à l'île d'O'Neill, presqu'île",
            "jusqu à l île d o'neill presqu'île",
        ),
        ("default", "it", "dell'acqua", "dell acqua"),
        ("default", "ca", "Col·legi a·b", "col·legi a b"),
        (
            "default",
            "en",
            "At one o'clock, Ann´s shouldn't've",
            "at one o'clock ann should not have",
        ),
        ("thesis", "en", "o'clock bird's-eye max_size", "o clock bird eye max size"),
        ("default", "en", "tea☕\ufe0f ℹ\ufe0f valve²³ ᵃseal H₂O m²", "tea valve seal h2o m2"),
        ("default", "en", "Ｔｅａ 𝐭𝐞𝐚 t\u2060ea x‑ray pg_\u200bstat", "tea tea tea x-ray pg_stat"),
        ("default", "en", "See <https://a.org/b?c=1>, www.a.org or me@a.org.", "see or"),
        ("default", "zh", "用Debian系统，见http://a.org/b的⽂件", "用 debian 系统 见 的 文件"),
        ("default", "en", "IŞIK Işık dell'acqua", "ışık ışık dell acqua"),
        ("default", "de", "Leser*innen", "leser*innen"),
        ("default", "ja", "メンテナーのパッケージファイル", "メンテナー の パッケージ ファイル"),
        ("default", "th", "ทำงาน", "ทำงาน"),
        ("default", "en", "a 2½ inch", "a 2½ inch"),
        ("thesis", "en", "a b c d " + "9" * 400, "a b c d " + "9" * 400),
    ],
)
def test_tokens(normalisation, language, sentence, tokens):
    assert Normaliser(normalisation, language).words(sentence) == tokens.split()


@pytest.mark.parametrize("language", ["de", "el", "hi", "ko", "ru", "ta", "uk", "vi", "bn", "ur"])
def test_a_languages_common_words_have_the_boundaries_that_icu_gives(language):
    words = [
        word for word in wordfreq.top_n_list(language, 500) if word.isalpha() or not word.isascii()
    ]
    text = ", ".join(word for word in words if regex.fullmatch(r"[\p{L}\p{M}\u200c]+", word))
    theirs = [word for word in WordBreaker(text, language) if word not in ", "]
    normaliser = Normaliser("default", language)
    ours = [piece[w.start : w.end] for piece in text.split() for w in normaliser.locate(piece)]
    assert ours == theirs
    assert len(ours) > 400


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
