"""The command line reaches a gateway, and prints there what it prints in-process."""

import pytest

from polyseme.cli.main import main


@pytest.mark.parametrize(
    ("command", "code"), [("predict bank", 0), ("senses bass soluton", 1), ("tps bank -n 1", 2)]
)
def test_a_command_follows_polyseme_url(url, command, code, monkeypatch, capsys):
    arguments = [*command.split(), "--json"]
    expected = main(arguments), capsys.readouterr().out
    monkeypatch.setenv("POLYSEME_URL", url)
    assert (main(arguments), capsys.readouterr().out) == expected
    assert expected[0] == code
