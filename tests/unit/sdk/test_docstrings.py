"""The docstrings of the public API are complete, and their examples run."""

import doctest
import inspect
import re
from dataclasses import fields, is_dataclass

import pytest

import polyseme
from polyseme import AsyncClient, Client, PolysemeError

PUBLIC = [getattr(polyseme, name) for name in polyseme.__all__]
FUNCTIONS = [
    polyseme.predict_polysemy,
    Client.__init__,
    AsyncClient.__init__,
    *(method for name, method in inspect.getmembers(Client) if not name.startswith("_")),
]


def name_of(documented):
    return getattr(documented, "__qualname__", documented.__name__)


def section(documented, title):
    """The indented lines under a heading such as "Args:", or "" if there is none."""
    found = re.search(rf"^{title}:\n((?:    .*\n?)+)", inspect.getdoc(documented), re.MULTILINE)
    return found[1] if found else ""


def described(documented, title):
    """The names in a section that have a description beside them, in order."""
    return re.findall(r"^    \**(\w+): \S", section(documented, title), re.MULTILINE)


@pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
def test_a_method_describes_each_argument_and_its_result(function):
    signature = inspect.signature(function)
    assert described(function, "Args") == [name for name in signature.parameters if name != "self"]
    assert bool(section(function, "Returns")) == (signature.return_annotation is not None)
    for error in described(function, "Raises"):
        assert issubclass(getattr(polyseme, error), PolysemeError)


@pytest.mark.parametrize("kind", list(filter(is_dataclass, PUBLIC)), ids=name_of)
def test_a_dataclass_describes_each_field(kind):
    assert described(kind, "Attributes") == [field.name for field in fields(kind)]


@pytest.mark.parametrize("documented", PUBLIC + FUNCTIONS, ids=name_of)
def test_a_docstring_starts_with_a_sentence_on_one_line(documented):
    assert re.fullmatch(r"[A-Z].*\.", documented.__doc__.split("\n\n")[0])


@pytest.mark.parametrize(
    "documented",
    [one for one in dict.fromkeys([polyseme, *PUBLIC, *FUNCTIONS]) if ">>>" in one.__doc__],
    ids=name_of,
)
def test_an_example_prints_what_it_shows(documented):
    names = {name: getattr(polyseme, name) for name in polyseme.__all__}
    example = doctest.DocTestParser().get_doctest(
        documented.__doc__, names, name_of(documented), None, None
    )
    assert doctest.DocTestRunner(verbose=False).run(example) == (0, len(example.examples))
