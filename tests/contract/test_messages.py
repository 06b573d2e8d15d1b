"""Values that a transport could alter or refuse: odd text, zeros, absences and large sizes."""

import asyncio

import pytest

from polyseme import (
    AsyncClient,
    BadFileError,
    Client,
    Failure,
    InvalidArgumentError,
    MissingDataError,
    NotFoundError,
    UnknownWordError,
    predict_polysemy,
)
from tests.conftest import leftovers
from tests.made import (
    GERMAN,
)


def test_solution_is_polysemous(client):
    prediction = client.predict_polysemy("solution")
    assert prediction.dictionary_senses == 5
    assert 0.8 < prediction.probability < 1
    assert 1 <= prediction.sense_count_low < prediction.sense_count < prediction.sense_count_high
    assert prediction == Client("").predict_polysemy("solution")


def test_the_first_line_follows_polyseme_url(url, monkeypatch):
    monkeypatch.setenv("POLYSEME_URL", url)
    assert str(predict_polysemy("solution")).startswith("solution: ambiguous")


def test_a_word_outside_the_dictionary_is_still_predicted(client):
    prediction = client.predict_polysemy("nintendo")
    assert prediction.dictionary_senses is None
    assert 0 < prediction.probability < 1


@pytest.mark.parametrize("word", ["", "  ", "x" * 5000, 7, "\ud800"], ids=ascii)
def test_what_is_no_word_is_refused(client, word):
    with pytest.raises(InvalidArgumentError, match="word"):
        client.predict_polysemy(word)


def test_odd_text_comes_back_as_text(client):
    with pytest.raises(UnknownWordError) as raised:
        client.predict_polysemy("a&b=%20#ж\r\nX: y")
    assert str(raised.value).startswith('"a&b=%20#ж\\r\\nX: y" is not')


def test_one_word_of_a_batch_fails_alone(client):
    bank, unknown, empty, bass = client.predict_polysemy_batch(["bank", "qqqzzz", "", "Bass"])
    assert bank == client.predict_polysemy("bank")
    assert bass.word == "bass"
    assert isinstance(unknown, Failure)
    assert (unknown.word, type(unknown.error)) == ("qqqzzz", UnknownWordError)
    assert isinstance(empty.error, InvalidArgumentError)


@pytest.mark.parametrize("size", [0, 2500])
def test_a_batch_of_any_size_keeps_its_order(client, starter, size):
    words = starter.words[:size]
    assert [result.word for result in client.predict_polysemy_batch(words)] == words


@pytest.mark.parametrize("model", ["../models", "/etc", ".hidden", "a/b", "a\0"])
def test_a_name_cannot_leave_the_store(client, model):
    with pytest.raises(InvalidArgumentError, match="name"):
        client.predict_polysemy("bank", model=model)


def test_a_german_model_gives_measurements_and_says_what_is_missing(client, german):
    prediction = client.predict_polysemy("gift", model=german)
    assert (prediction.probability, prediction.sense_count, prediction.dictionary_senses) == (
        None,
    ) * 3
    assert prediction.tps > 0
    assert prediction.dimension is None
    assert 'WordNet is for English, and the words are in "de"' in prediction.note
    assert "dimension 100" in prediction.note
    with pytest.raises(MissingDataError, match="--labels"):
        client.evaluate(model=german)


def test_evaluate_shows_the_baselines(client):
    scores = {row.predictor: row for row in client.evaluate()}
    assert list(scores) == [
        "predictor",
        "without topology",
        "topology alone",
        "frequency alone",
        "constant",
    ]
    assert scores["predictor"].auc > scores["frequency alone"].auc > scores["constant"].auc == 0.5
    assert scores["constant"].pearson_r is None


def test_async_calls_run_together_and_agree(client, url):
    words = ["bank", "bass", "mouse", "qqqzzz"]

    async def ask():
        async with AsyncClient(url) as other:
            return await asyncio.gather(*map(other.predict_polysemy, words), return_exceptions=True)

    *known, unknown = asyncio.run(ask())
    assert known == client.predict_polysemy_batch(words[:3])
    assert isinstance(unknown, UnknownWordError)


def test_a_request_past_the_size_limit_is_refused(client):
    with pytest.raises(InvalidArgumentError, match="size in bytes"):
        client.predict_polysemy("x" * 5_000_000)


@pytest.mark.parametrize(
    ("call", "field", "least"), [("tps", "n", 2), ("dimension", "k", 3), ("neighbours", "k", 1)]
)
@pytest.mark.parametrize("size", [0, -1, 250])
def test_a_size_out_of_range_is_refused_with_the_range(client, twins, call, field, least, size):
    with pytest.raises(InvalidArgumentError) as raised:
        getattr(client, call)("k", size, model=twins)
    assert (
        str(raised.value)
        == f"`{field}` must be between {least} and 14 (the model has 15 words); got {size}."
    )


def test_default_sizes_shrink_to_a_small_model(client, german):
    assert client.dimension("gift", model=german).k == len(GERMAN) - 1
    assert client.tps("gift", model=german).n == 50


@pytest.mark.parametrize("k", ["3", 2.5, 10**7, 10**12])
def test_a_k_of_the_wrong_type_or_size_is_named(client, k):
    with pytest.raises(InvalidArgumentError, match=r"^`k` "):
        client.neighbours("bank", k)


def test_empty_batches_are_answered(client):
    assert client.tps_batch([]) == client.dimension_batch([]) == client.neighbours_batch([]) == []


FISH = "He caught a big bass and two trout in the lake."
BAND = "She plays bass and sings in a rock band."


@pytest.mark.parametrize(
    ("word", "sentence", "written"),
    [
        ("mouse", "Cats and owls hunt (MICE), rats and rabbits.", "MICE"),
        ("bank", "“Banks” lend money.", "Banks"),
        ("bank", "Banking needs the bank's money.", "bank"),
        ("bass", "An embassy—Bass guitar", "Bass"),
        ("Solutions", "A solution of salt", "solution"),
        ("new york", "İstanbul is larger than New  York.", "New  York"),
    ],
)
def test_the_word_is_found_as_it_is_written(client, word, sentence, written):
    found = client.disambiguate(word, sentence)
    assert sentence[found.start : found.end] == written


def test_a_bad_sentence_fails_alone(client):
    uses = [("bass", "No such word."), ("bass", FISH), ("bass", " "), ("basss", BAND), ("", BAND)]
    absent, good, empty, unknown, nameless = client.disambiguate_batch(uses)
    assert good == client.disambiguate("bass", FISH)
    assert "does not occur" in str(absent.error)
    assert "sentence is empty" in str(empty.error)
    assert isinstance(unknown.error, UnknownWordError)
    assert isinstance(nameless.error, InvalidArgumentError)


def test_a_start_of_zero_is_not_taken_for_none_and_a_missing_key_stays_none(client):
    uses = [("bank", "Banks bank it.", start, "VERB") for start in (0, None)]
    first, likest, name = client.disambiguate_batch([*uses, ("nintendo", "Nintendo sells games.")])
    assert (first.start, likest.start) == (0, 6)
    assert (first.wordnet[:6], name.wordnet) == ("bank%2", None)


def test_a_bad_text_fails_alone_and_long_ones_are_split_over_requests(client):
    texts = ["", "x" * 500_001, *[FISH + " " * 400_000] * 3]
    empty, long, *good = client.disambiguate_text_batch(texts, encoder="static")
    assert ("is empty" in str(empty.error), "length" in str(long.error)) == (True, True)
    assert [(len(one.text), one.uses[0].encoder) for one in good] == [(1_000, "static")] * 3


def test_a_large_batch_keeps_its_sentences_apart(client):
    uses = [("bass", FISH), ("bass", "bass"), ("bass", BAND)]
    assert client.disambiguate_batch(uses * 400) == [client.disambiguate(*u) for u in uses] * 400


@pytest.mark.parametrize("text", [" ", "bass " * 100_001], ids=["empty", "long"])
def test_a_text_outside_the_limits_is_refused(client, text):
    with pytest.raises(InvalidArgumentError, match="text"):
        client.disambiguate_text(text)


def test_the_ranking_runs_on_across_pages(client):
    ranked = client.ambiguous(1200)
    scores = [found.ambiguity for found in ranked]
    assert len({found.word for found in ranked}) == 1200
    assert scores == sorted(scores, reverse=True)
    assert ranked[3] == client.senses(ranked[3].word)


def test_a_text_without_a_known_word_fails_alone(client):
    results = client.embed_batch(["", "bank", "qzxqzx"])
    assert [isinstance(result, Failure) for result in results] == [True, False, True]


def test_long_documents_are_split_over_requests(client):
    assert len(client.embed_batch(["river" + " " * 900_000] * 6)) == 6


def test_nothing_outside_the_data_folder_is_read(client, home, name, tmp_path):
    (home / "data" / name).mkdir(parents=True)
    (tmp_path / "private.txt").write_text("Private.")
    (home / "data" / name / "link.txt").symlink_to(tmp_path / "private.txt")
    for path in (tmp_path / "private.txt", "../models", name):
        with pytest.raises(InvalidArgumentError, match="not within the data folder"):
            client.create_corpus(path, name, from_data=True)
    with pytest.raises(BadFileError, match='no files at "absent"'):
        client.create_corpus("absent", name, from_data=True)


@pytest.mark.parametrize(
    "name", ["starter", "", ".", "..", "../models", "/tmp", "a/b", ".lock", "*"]
)
def test_nothing_but_a_model_of_ones_own_can_be_deleted(client, name):
    with pytest.raises(InvalidArgumentError):
        client.delete_model(name)


def test_the_starter_cannot_be_changed(client, vectors):
    with pytest.raises(InvalidArgumentError, match="comes with Polyseme"):
        client.import_vectors(vectors, "starter", replace=True)
    with pytest.raises(InvalidArgumentError, match="comes with Polyseme"):
        client.fit("starter", replace=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": 0}, "`epochs` must be between 1 and 1000; got 0"),
        ({"sample": float("nan")}, "`sample` must be between"),
        ({"epoch": 3}, 'no setting "epoch"'),
        ({"window": 2.5}, "`window` must be a whole number"),
        ({"language": "English"}, "code such as en"),
        ({"normalisation": "none"}, "default, thesis"),
        ({"algorithm": "glove"}, "sgns, cbow"),
        ({"phrase_passes": 11}, "`phrase_passes` must be between 0 and 10"),
        ({"min_learning_rate": 0.5}, "between 0 and 0.025"),
        ({"workers": 1000}, "`workers` × `threads` is 1000 × 1"),
        ({"workers": 1000, "device": "gpu"}, "a GPU for each worker"),
    ],
)
def test_bad_settings_are_refused_before_any_work(client, text, name, home, options, message):
    with pytest.raises(InvalidArgumentError, match=message):
        client.start_train(text, name, **options)
    assert not leftovers(home, name)


def test_an_unknown_job_is_not_found(client):
    with pytest.raises(NotFoundError):
        client.job("../models")
