import pytest

from polyseme_services.encoders import choice
from tests.unit.senses.small_dictionary import TopicTransformer, write_small_model


@pytest.fixture(scope="session")
def small(home):
    """The name of the model in small_dictionary.py."""
    write_small_model(home / "models" / "small-dictionary", has_dictionary=True)
    return "small-dictionary"


@pytest.fixture(scope="session")
def undefined(home):
    """The name of the same model with senses of the origin `vectors`, which have no definitions."""
    write_small_model(home / "models" / "small-vectors", has_dictionary=False)
    return "small-vectors"


@pytest.fixture
def transformer(monkeypatch):
    """A `TopicTransformer`, which stands in for the default encoder's network."""
    network = TopicTransformer()
    monkeypatch.setattr(choice, "load_transformer", lambda *_: network)
    return network


@pytest.fixture
def own(client, small, name):
    """The name of a new copy of the small dictionary's model."""
    return client.copy(small, name).name


@pytest.fixture
def corpus_model(client, jargon, name):
    """The name of a new copy of the model in which "crane" has two senses, and its topics."""
    return client.copy(jargon[0], name).name, jargon[1]
