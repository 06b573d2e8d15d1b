"""Choosing among the small dictionary's senses, for one use and in a text."""

import json

import numpy as np
import pytest
from scipy.special import softmax

from polyseme import InvalidArgumentError
from polyseme.cli.main import main
from polyseme_services.runtime.logs import log
from polyseme_services.senses.disambiguation.choosing import Options, choose


@pytest.fixture
def ask(client, small):
    return lambda *use, **options: client.disambiguate(*use, model=small, **options)


@pytest.fixture
def marks(client, small, transformer):
    """Gives what is marked in a text, as it is written there, with the id of its sense."""

    def marks(text):
        found = client.disambiguate_text(text, model=small)
        return [f"{text[one.start : one.end]} {one.sense.id}" for one in found]

    return marks


@pytest.mark.parametrize("seed", range(5))
def test_a_choice_is_the_sense_with_the_most_of_a_plain_softmax(seed):
    random = np.random.default_rng(seed)
    senses = [np.sort(random.integers(4, size=random.integers(1, 9))) for _ in range(60)]
    # The offsets would overflow an exponential that was not shifted.
    support = [random.normal(random.choice([-900, 0, 900]), 1, len(ones)) for ones in senses]
    priors = [random.normal(size=len(ones)) for ones in senses]
    opens = [np.diff(ones, prepend=-1) > 0 for ones in senses]
    counts = np.array(list(map(len, senses)))
    found = choose(Options(counts, *map(np.concatenate, (support, priors, opens))))
    for use, (sense_of, fits) in enumerate(zip(senses, support, strict=True)):
        chances = softmax(fits + priors[use])
        best = np.bincount(sense_of, chances).argmax()
        place = (chances * (sense_of == best)).argmax()
        runner_up, highest = sorted([-np.inf, *fits])[-2:]
        assert (found.places[use], found.fits[use]) == (place, fits[place])
        assert found.chances[use] == pytest.approx(chances[sense_of == best].sum())
        assert found.margins[use] == pytest.approx(highest - runner_up)


@pytest.mark.parametrize("encoder", ["static", "default"])
@pytest.mark.parametrize(
    ("word", "sentence", "sense", "key"),
    [
        ("bass", "A guitar, bass, drum.", "bass#2", "bass%music"),
        ("bass", "A twig, bass, bud.", "bass#3", "bass%plant"),
        ("bank", "A loan, banks, debt.", "bank#1", "bank%money"),
        ("bank", "A roof, bank, porch.", "bank#1", "bank%building"),
        ("ling", "A twig, ling, bud.", "ling#2", "ling%plant"),
        ("leaves", "A twig leaves bud.", "leaf#1", "leaf%plant"),
        ("leaves", "A ticket leaves airport.", "leave#1", "leave%travel"),
    ],
)
def test_the_context_chooses_the_sense_and_the_fine_key(
    ask, transformer, encoder, word, sentence, sense, key
):
    found = ask(word, sentence, encoder=encoder)
    assert (found.sense.id, found.wordnet, found.encoder) == (sense, key, encoder)
    assert (found.decided, found.note) == (True, "")
    assert bool(transformer.calls) == (encoder == "default")


def test_a_form_rules_out_the_senses_that_it_cannot_have(ask, transformer):
    assert ask("book", "The author booked a novel.").sense.id == "book#2"


def test_a_part_of_speech_overrules_the_context_unless_no_sense_has_it(ask, transformer):
    found = [ask("book", "A book by an author.", pos=pos) for pos in ("", "verb", "PROPN", "X")]
    assert [one.sense.id for one in found] == ["book#1", "book#2", "book#1", "book#1"]


def test_a_capital_inside_a_sentence_speaks_for_the_name_and_its_lack_against(ask, transformer):
    found = [ask("apple", f"We saw {one} there.").sense.id for one in ("Apple", "apple")]
    assert found == ["apple#2", "apple#1"]


@pytest.mark.parametrize("word", ["bass", "leaf"], ids=["several senses", "one sense"])
def test_where_no_sense_fits_the_answer_is_undecided(ask, transformer, word):
    fitting, unfitting = (ask(word, f"The {one} and the {word}.") for one in ("twig", "veto"))
    assert (fitting.decided, unfitting.decided) == (True, False)
    assert unfitting.confidence < 0.5 < fitting.confidence
    assert "no sense fits" in unfitting.note


def test_the_command_passes_on_the_part_of_speech_and_the_encoder(small, transformer, capsys):
    options = ["--model", small, "--json", "--encoder", "static"]
    assert main(["disambiguate", "book", "A novel book.", "--pos", "VERB", *options]) == 0
    assert main(["disambiguate", "--text", "A novel book.", *options]) == 0
    found = map(json.loads, capsys.readouterr().out.splitlines())
    assert [one["sense"]["id"] for one in found] == ["book#2", "book#1"]
    assert not transformer.calls


def test_start_picks_the_use_and_a_bad_start_or_part_fails_alone(client, small):
    sentence = "😀 trout bass perch" + " the" * 40 + " guitar bass drum"
    starts = sentence.index("bass"), sentence.rindex("bass")
    uses = [(), (np.nan, np.nan), (np.int64(starts[1]), "NOUN"), (-1,), (None, "noon")]
    *found, astray, misspelt = client.disambiguate_batch(
        [("bass", sentence, *rest) for rest in uses], model=small
    )
    expected = [(starts[0], "bass#1"), (starts[0], "bass#1"), (starts[1], "bass#2")]
    assert [(one.start, one.sense.id) for one in found] == expected
    assert "does not begin at `start` -1" in str(astray.error)
    assert "NOUN" in str(misspelt.error)


@pytest.mark.parametrize("rest", [("NOUN",), (2**40,), (0, "NOUN", "more")])
def test_a_use_of_another_shape_is_refused(client, rest):
    with pytest.raises(InvalidArgumentError, match=r"`uses`|`start`"):
        client.disambiguate_batch([("bass", "bass", *rest)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The central bank made a loan.", ["central bank central_bank#1"]),
        ("That loan was made last year by the central\nbank.", ["central\nbank central_bank#1"]),
        ("If central, bank the loan.", ["bank bank#1"]),
        ("The central bank was all mud.", ["bank bank#2"]),
        ("We saw the White House veto it.", ["White House white_house#1"]),
        ("We saw the white house veto it.", ["house house#2"]),
        ("The senate went by the book.", []),
        ("We met Anna House on the porch.", []),
    ],
)
def test_a_phrase_or_a_name_is_taken_whole_where_it_is_meant(marks, text, expected):
    assert marks(text) == expected


def test_function_words_and_words_with_one_sense_are_skipped(marks):
    assert marks("We can fit a trout and a leaf in the can.") == ["can can#1"]


def test_a_batch_of_texts_is_encoded_in_one_call_and_by_the_sentence(client, small, transformer):
    sentences = ["A bass, a can and a trout.", "The bank by the house is mud.", "Guitar and bass."]
    texts = [f"{sentences[0]} Nothing here. {sentences[1]}", "Nor here.", " ", sentences[2]]
    first, bare, empty, last = client.disambiguate_text_batch(texts, model=small)
    [spans] = transformer.calls
    assert list(dict.fromkeys(span.text.strip() for span in spans)) == sentences
    assert [text[start:end] for text, start, end in spans] == [
        "bass",
        "can",
        "bank",
        "house",
        "bass",
    ]
    for found, text in ((first, texts[0]), (bare, texts[1]), (last, texts[3])):
        assert (found.text, list(found.uses)) == (text, client.disambiguate_text(text, model=small))
    assert "empty" in str(empty.error)


def test_an_earlier_sentence_adds_to_the_topic_but_not_across_a_paragraphs_end(client, small):
    alone, in_paragraph, under_heading = (
        client.disambiguate_text(f"{before}It was the bass.", model=small)[-1]
        for before in ("", "It was a trout. ", "A trout\n\n")
    )
    assert in_paragraph.confidence > alone.confidence == under_heading.confidence


def test_without_the_weights_static_answers_and_says_once_how_to_get_them(ask, caplog, monkeypatch):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    monkeypatch.setattr(log, "propagate", False)
    static = ask("bass", "A guitar and a bass.", encoder="static")
    assert not caplog.messages
    assert [ask("bass", static.context, encoder=one) for one in ("", "default")] == [static] * 2
    [message] = caplog.messages
    assert (static.encoder, "polyseme download" in message) == ("static", True)


def test_senses_without_definitions_get_static_unless_an_encoder_is_named(
    client, undefined, transformer
):
    usual, named = (
        client.disambiguate("bass", "A guitar and a bass.", model=undefined, encoder=encoder)
        for encoder in ("", "default")
    )
    assert (usual.sense.id, usual.sense.origin, usual.wordnet) == ("bass#2", "vectors", None)
    assert (usual.encoder, named.encoder, named.sense) == ("static", "default", usual.sense)
    assert named.confidence > usual.confidence


@pytest.mark.parametrize("sentence", ["bass", "Zzqx bass qqzv.", "the bass", "bass bass bass"])
def test_without_definitions_a_context_that_favours_no_sense_is_undecided(
    client, undefined, sentence
):
    found = client.disambiguate("bass", sentence, model=undefined)
    assert (found.decided, found.sense.id) == (False, "bass#1")
    assert client.disambiguate("leaf", "leaf", model=undefined).decided


def test_without_definitions_a_words_context_is_its_own_sentence(client, undefined):
    alone, after = (
        client.disambiguate_text(f"{before}It was the bass.", model=undefined)[-1].confidence
        for before in ("", "It was a trout. ")
    )
    assert alone == after


def test_without_definitions_a_form_counts_unless_it_only_looks_like_one(client, undefined):
    found = client.disambiguate_text("Banks has basses.", model=undefined)
    assert [one.word for one in found] == ["bank", "bass"]  # "has" is no plural of "ha".
