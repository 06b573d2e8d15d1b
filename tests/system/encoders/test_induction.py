"""Grouping sentences with a pretrained encoder."""

import pytest

from polyseme import (
    Client,
    Failure,
    InvalidArgumentError,
    NotFoundError,
)
from tests.conftest import in_process_and_on_ray
from tests.made import ENCODER

FISH = "He caught a big bass and two trout in the lake."


def groups(results):
    return [type(r.error) if isinstance(r, Failure) else r.group for r in results]


@pytest.mark.parametrize("encoder", ["", ENCODER])
@in_process_and_on_ray
def test_sentences_are_grouped_by_meaning(client, encoder):
    sentences = [
        "The bank raised interest rates on loans and mortgages.",
        "Reeds grow on the muddy bank of the river.",
        "Investors moved their savings to banks that pay interest.",
        "",
        "The river flooded its banks and the valley downstream.",
        "No such word.",
        "The bank approved the loan after a credit check.",
    ]
    found = client.induce("bank", sentences, encoder=encoder)
    assert groups(found) == [1, 2, 1, InvalidArgumentError, 2, InvalidArgumentError, 1]


@pytest.mark.parametrize("encoder", ["google-bert/bert-base-uncased", "/etc"])
def test_a_gateway_loads_only_the_encoders_that_it_offers(gateway, encoder):
    with pytest.raises(InvalidArgumentError, match="does not offer"):
        Client(gateway.grpc).induce("bass", [FISH], encoder=encoder)


def test_an_encoder_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="cannot be loaded"):
        Client().induce("bass", ["a bass"], encoder=str(tmp_path))
