import random
import unicodedata

import numpy as np
import pytest

from polyseme import InvalidArgumentError, UnknownWordError
from polyseme_services.senses.mentions import Reader
from polyseme_services.senses.tokenised import windows_of
from polyseme_services.text.spelling import standard_spelling
from tests.made import corpus_of, model_of, random_matrix, sentences_of


def model_with(folder, words, language="en", **manifest):
    return model_of(folder, words, random_matrix(len(words), 4), language, **manifest)


@pytest.mark.parametrize(
    ("language", "word", "marked"),
    [
        ("en", "can", "I can't open the [can]."),
        ("en", "can", "I can't open the [cans]."),
        ("en", "will", "She['ll] come."),
        ("en", "one", "1 of them is the [one]."),
        ("en", "2", "Two of the [2] left."),
        ("en", "two", "Only [2] left."),
        ("en", "seal", "Seals have a [seal]ʼs fur."),
        ("en", "seal", "😀😀 ß İ a [se\u2060al]² 💕"),
        ("en", "seal", "A ﬁne/ﬂat—[ｓｅａｌ]—ﬁts."),
        ("en", "sealant", "  Use the [sea-\r\n  lant] now."),
        ("en", "résumé", "A [re\u0301sume\u0301] came."),
        ("en", "steady", "He [steadied] the boat."),
        ("en", "goose", "The [Geese] flew."),
        ("en", "ray", "Two x-[rays] came."),
        ("en", "new_york", "In [New  York]."),
        ("en", "☀", "It is [☀]\ufe0f today."),
        ("de", "fuß", "MIT DEM [FUSS]"),
        ("de", "buch", "In den [Büchern]."),
        ("tr", "ırmak", "[IRMAK] taştı."),
        ("tr", "iğne", "[İğneler] nerede?"),
        ("ru", "человек", "Там были [люди]."),
        ("ar", "بيت", "هذا [البيت] كبير"),
        ("zh", "银行", "他去[银行]取钱。"),
        ("zh", "书馆", "他在图[书馆]。"),
        ("ja", "食べる", "寿司を[食べた]。"),
        ("ko", "은행", "나는 [은행]에서 일한다."),
    ],
)
def test_the_word_is_found_between_the_brackets(tmp_path, language, word, marked):
    reader = Reader(model_with(tmp_path, ["x-rays", "☀"], language))
    mention = reader.find(word, marked.replace("[", "").replace("]", ""))
    assert mention.span == (marked.index("["), marked.index("]") - 1)
    assert len(windows_of([mention])) == 1


@pytest.mark.parametrize(
    ("word", "sentence"),
    [("bank", "An embankment."), ("path", "Set search_path."), ("行", "他去银行。")],
)
def test_a_part_of_another_word_is_not_the_word(tmp_path, word, sentence):
    with pytest.raises(InvalidArgumentError, match="does not occur"):
        Reader(model_with(tmp_path, ["a"])).find(word, sentence)


ALPHABET = [
    *"aenstIİıßﬁＡ𝐛ŉ12³₂'’ʼ´\"-‑_.,!?。।+#@ \xa0\t\r\n\u2028\xad\u200b\u200c\u200d\ufe0f\ufffd",
    *"\u0301\u0307\u064eـبﹰצ״׳я中文ｶﾞのทำ😀👍🏿\0",
    *("n't", "'s", "l'", "-\n", "bank ", "A. ", "\n\n"),
]


@pytest.mark.parametrize("language", ["en", "tr", "fr", "zh", ""])
@pytest.mark.parametrize("normalisation", ["default", "thesis"])
def test_offsets_are_exact_on_random_unicode(tmp_path, language, normalisation):
    """The characters of a word's span are that word, with nothing to spare at either end."""
    reader = Reader(model_with(tmp_path, ["a-a"], language, normalisation=normalisation))
    chance, checked = random.Random(language + normalisation), 0

    def spelt(text):
        return standard_spelling("".join(text.split()), language).replace("-", "")

    for _ in range(300):
        anything = [chr(chance.randrange(0x20, 0xD800)) for _ in range(20)]
        text = "".join(chance.choices(ALPHABET + anything, k=chance.randrange(60)))
        passage, last_start = reader.read(text, by_sentence=chance.random() < 0.5), 0
        for number, word in enumerate(passage.words):
            start, end = passage.mention(number, number).span
            assert 0 <= last_start <= start < end <= len(text)
            assert word.text
            if word.literal:
                checked += 1
                written = text[start:end]
                assert spelt(written.replace("-", "").replace("‐", "")) == word.text.replace(
                    "-", ""
                )
                assert written == written.strip()
                assert unicodedata.category(written[-1]) != "Cf"
            last_start = start
    assert checked > 1_000


def test_a_text_is_split_as_it_is_for_training(tmp_path):
    text = (
        "Pike and carp\n\nThe carp came in May. See Fig. 2 for a carp that is longer than the\n"
        "pike which was put into the aqua-\nrium. It \x1b[32mswam\x1b[0m.\n"
        "A line without a stop\nAnother"
    )
    trained = sentences_of(corpus_of(tmp_path, text))
    passage = Reader(model_with(tmp_path / "m", ["a"])).read(text, by_sentence=True)
    ends = np.flatnonzero(np.diff(passage.places) > 1) + 1
    served = [" ".join(part) for part in np.split([word.text for word in passage.words], ends)]
    assert served == trained
    assert len(served) == 6
    assert "it swam" in served


@pytest.mark.parametrize(
    ("language", "stored", "typed"),
    [
        ("en", "flow", ["ﬂow", "fl\xadow", "flow\u200b", "\ufeffFLOW", "ｆｌｏｗ"]),
        ("en", "o'neill", ["O’Neill"]),
        ("de", "größe", ["GRÖSSE", "Gro\u0308ße"]),
        ("tr", "ırmak", ["IRMAK", "Irmak"]),
        ("el", "οδός", ["ΟΔΟΣ"]),
        # Earlier rules of normalisation wrote these.
        ("tr", "i\u0307nci", ["İnci", "inci"]),
        ("en", "co₂", ["CO2"]),
        ("ar", "بَيْت", ["بيت"]),
    ],
)
def test_a_stored_word_is_found_however_it_is_typed(tmp_path, language, stored, typed):
    model = model_with(tmp_path, ["other", stored], language, normalisation="default")
    for spelling in (stored, *typed):
        assert model.vocabulary.find(spelling) == 1
        assert Reader(model).read(f"({spelling})").rows[0] == 1


def test_a_word_that_a_model_has_only_in_parts_is_read_as_those(tmp_path):
    model = model_with(
        tmp_path, ["aujourd", "hui", "نامه", "ها", "图书馆"], "", normalisation="default"
    )
    assert model.normalise("aujourd’hui نامه\u200cها 图书馆") == list(model.words)


@pytest.mark.parametrize(
    "key", ["/c/en/{}", "{}_NOUN", "{}|NOUN", "en:{}", "▁{}", "{}.n.01", "{}_noun", "{}#n"]
)
def test_a_marked_key_is_found_from_its_word(tmp_path, key):
    model = model_with(tmp_path, [key.format(word) for word in ("seal", "sea_lion", "crab")])
    assert [model.vocabulary.find(word) for word in ("Crab", "sea lion")] == [2, 1]
    assert Reader(model).read("crab").rows[0] == 2
    assert Reader(model).find(key.format("crab"), "Two crabs.").span == (4, 9)
    with pytest.raises(UnknownWordError) as raised:
        model.vocabulary.find("crabs")
    assert str(raised.value).endswith(f"Did you mean: {key.format('crab')}?")


def test_several_keys_of_a_word_are_offered_unless_the_language_decides(tmp_path):
    vocabulary = model_with(
        tmp_path, ["seal_NOUN", "seal_VERB", "/c/de/hut", "/c/en/hut"]
    ).vocabulary
    assert vocabulary.find("hut") == 3
    with pytest.raises(UnknownWordError, match="Did you mean: seal_NOUN, seal_VERB"):
        vocabulary.find("seal")


def test_a_name_that_looks_like_a_marked_key_is_only_offered(tmp_path):
    with pytest.raises(UnknownWordError, match="Did you mean: Planet_PROPN"):
        model_with(tmp_path, ["Planet_PROPN", "a", "b", "c", "d"]).vocabulary.find("planet")
