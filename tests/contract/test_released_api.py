"""Whatever a program could rely on in the API of commit 2c91991 still holds."""

from pathlib import Path

import pytest

from tests.contract.released.record_api import proto_facts, sdk_facts


def recorded(file):
    return set((Path(__file__).with_name("released") / file).read_text().splitlines())


@pytest.mark.parametrize(("file", "facts"), [("sdk.txt", sdk_facts), ("protos.txt", proto_facts)])
def test_every_released_fact_still_holds(file, facts):
    assert len(recorded(file)) > 500
    assert sorted(recorded(file) - set(facts())) == []


def test_no_released_method_has_gained_a_required_parameter():
    released = recorded("sdk.txt")
    added = [fact for fact in set(sdk_facts()) - released if fact.endswith(" required")]
    methods = {fact.removeprefix("parameter ").partition("(")[0] for fact in added}
    assert [name for name in methods if {f"method {name}", f"name {name}"} & released] == []
