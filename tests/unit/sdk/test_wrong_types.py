"""Arguments of the wrong type, as a notebook or a data frame produces them."""

import inspect
import math
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest

from polyseme import Client, Failure, InvalidArgumentError, PolysemeError, predict_polysemy
from polyseme.settings import MAX_REQUEST_BYTES

WRONG = [None, math.nan, 7, True, "text", b"\xff", "\ud800", "a\0", object(), {"a": 1}, {1: 2}]
WRONG += [[None], [math.nan, object()], [[1, {}]], [{"a": 1}], np.array([[1.5]]), np.array(1)]
METHODS = [name for name in dir(Client) if not name.startswith("_") and name != "close"]
SUFFIXES = {"study": "html", "export_features": "csv", "export_clustering": "csv"}


class Sent(PolysemeError):
    """The arguments were fit for a request."""


def refuse_to_send(method, request):
    raise Sent


def right_arguments(method, folder):
    (text := folder / "text.txt").write_text("Some text.")
    reads = "import" in method or "train" in method
    usual = {
        "path": text if reads else folder / f"out.{SUFFIXES.get(method, 'png')}",
        "paths": text,
        "words": ["bank"],
        "texts": ["bank"],
        "sentences": ["A bank."],
        "uses": [("bank", "A bank.")],
        "points": [[0, 1], [1, 0]],
        "diagrams": [[(0, 1)]],
    }
    parameters = inspect.signature(getattr(Client, method)).parameters.values()
    return {
        one.name: usual.get(one.name, "bank") if one.default is one.empty else one.default
        for one in list(parameters)[1:]
        if one.kind is not one.VAR_KEYWORD
    }


@pytest.mark.parametrize("method", METHODS)
def test_no_argument_raises_anything_but_a_polyseme_error(method, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    client, right, raw = Client(progress=False), right_arguments(method, tmp_path), []
    client._transport = SimpleNamespace(call=refuse_to_send)
    further = (
        ["neighbours", "manifold_dimension"] * ("gad" in method)
        + ["labels", "label_column", "unit", "read_as"] * ("points" in right)
        + ["epochs"] * ("train" in method)
    )
    for name in [*right, *further]:
        for value in WRONG:
            try:
                with suppress(PolysemeError):
                    getattr(client, method)(**right | {name: value})
            except Exception as error:
                raw.append(f"{name}={value!r}: {error!r}")
    assert raw == []


@pytest.mark.parametrize("name", ["url", "api_key", "ca_file", "timeout", "retry_seconds"])
def test_a_setting_of_the_wrong_type_is_named(name):
    with pytest.raises(InvalidArgumentError, match=f"^`{name}` must"):
        Client(**{"url": "grpc://127.0.0.1:9", name: [1]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: predict_polysemy(math.nan), '`word` must be a string.*; got "nan" .float.'),
        (lambda: Client().neighbours("bank", 2.0), "`k` must be a whole number"),
        (lambda: Client().ambiguous(2.5), "`top` must be a whole number"),
        (lambda: Client().cluster(["cat", "dog", math.nan]), r"`words\[2\]` must be a string"),
        (lambda: Client().gad_points([[0, 0], [1, math.nan]]), "row 1 is not"),
    ],
)
def test_the_message_names_the_argument_and_what_it_takes(call, message):
    with pytest.raises(InvalidArgumentError, match=message):
        call()


def test_a_string_for_replace_overwrites_nothing(tmp_path):
    (file := tmp_path / "kept.csv").write_text("kept")
    with pytest.raises(InvalidArgumentError, match="`replace` must be True or False"):
        Client().export_ambiguous(file, replace="no")
    assert file.read_text() == "kept"


def test_a_missing_pair_fails_alone():
    found = Client().disambiguate_batch([math.nan, ("bass", "He caught a bass."), None])
    assert [isinstance(one, Failure) for one in found] == [True, False, True]


@pytest.mark.parametrize("bad", [math.nan, None, 2027, "\ud800", "x" * MAX_REQUEST_BYTES], ids=type)
def test_a_bad_item_of_a_batch_fails_alone(bad):
    client, sentences = Client(), ["He caught a bass.", "She plays bass."]
    for ask, good in (
        (lambda items: client.disambiguate_batch(("bass", one) for one in items), sentences),
        (lambda items: client.disambiguate_batch((one, "A bass.") for one in items), ["bass"] * 2),
        (lambda items: client.induce("bass", items), sentences),
        (client.disambiguate_text_batch, sentences),
        (client.embed_batch, sentences),
        (client.predict_polysemy_batch, ["bank", "bass"]),
    ):
        first, empty, failure, last = ask([good[0], "", bad, good[1]])
        assert [first, last] == ask(good)
        assert isinstance(failure, Failure)
        assert isinstance(failure.error, InvalidArgumentError)
        assert repr(bad)[:20].strip("'\\") in str(failure.error)
        assert str(empty.error) == str(ask([""])[0].error)


def test_a_bad_word_of_a_survey_fails_alone():
    found = Client().tps_batch(np.array(["bank", math.nan, "bass"], object), [10, 20])
    assert [(one.word, isinstance(one, Failure)) for one in found] == [
        *[("bank", False)] * 2,
        ("nan", True),
        *[("bass", False)] * 2,
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda client: client.gad("bank", neighbours=50), "`neighbours` must be a pair"),
        (lambda client: client.tps_points([[1, 2], [3]]), "^`points`"),
        (lambda client: client.fit("mine", labels={"a": 1}), "`labels` must be a path"),
    ],
)
def test_an_error_names_the_callers_argument_and_what_it_must_be(call, message):
    with Client() as client, pytest.raises(PolysemeError, match=message):
        call(client)
