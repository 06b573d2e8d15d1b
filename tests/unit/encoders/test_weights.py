"""Finding and fetching the pretrained files, for which two tiny ones stand here."""

import hashlib
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants, try_to_load_from_cache

from polyseme.cli.main import main
from polyseme.errors import BadFileError, MissingDataError
from polyseme_services.encoders.tuned.pretrained import ENGLISH
from tests.hub import running_hub

FILES = {"tokenizer.json": b"pieces", "model.safetensors": b"numbers"}


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """The hub of a user who has a token and an empty cache, and allows telemetry."""
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
    for name, digest in hashes.items():
        monkeypatch.setitem(ENGLISH.sha256, name, digest)
    monkeypatch.delenv("POLYSEME_WEIGHTS", raising=False)
    monkeypatch.setenv("HF_TOKEN", "hf_invented")
    with running_hub(FILES) as hub:
        for name, value in {
            "ENDPOINT": hub.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": False,
        }.items():
            monkeypatch.setattr(constants, name, value)
        yield hub


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in FILES}


def test_the_command_fills_the_libraries_cache_once_and_prints_the_folder(hub, capsys):
    assert main(["download"]) == 0
    cached = try_to_load_from_cache(ENGLISH.repository, "tokenizer.json", revision=ENGLISH.revision)
    assert capsys.readouterr().out == f"{Path(cached).parent}\n"
    assert contents(Path(cached).parent) == FILES
    hub.requests.clear()
    assert main(["download"]) == 0
    assert not hub.requests


def test_a_download_asks_only_for_the_pinned_files_with_no_token_or_telemetry(hub):
    ENGLISH.find(download=True)
    assert {request.path for request in hub.requests} == {
        f"/sentence-transformers/all-MiniLM-L6-v2/resolve/{ENGLISH.revision}/{name}"
        for name in FILES
    }
    for request in hub.requests:
        assert "authorization" not in request.headers
        assert "torch" not in request.headers["user-agent"]


def test_looking_in_the_cache_sends_nothing(hub):
    with pytest.raises(MissingDataError, match="polyseme download"):
        ENGLISH.find(download=False)
    assert not hub.requests


def test_a_hub_that_is_down_is_asked_once_and_the_error_gives_another_way(hub, capsys):
    hub.is_up = False
    assert main(["download"]) == 1
    assert "set POLYSEME_WEIGHTS to a folder" in capsys.readouterr().err
    assert len(hub.requests) == 1


def test_a_damaged_file_in_the_cache_is_an_error_that_the_command_mends():
    folder = ENGLISH.find(download=True)
    (folder / "model.safetensors").write_bytes(b"numb")
    with pytest.raises(
        BadFileError, match=r"model\.safetensors that is damaged.*polyseme download"
    ):
        ENGLISH.find(download=False)
    assert main(["download"]) == 0
    assert contents(folder) == FILES


def test_a_named_folder_without_the_files_is_an_error_until_the_command_fills_it(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("POLYSEME_WEIGHTS", str(tmp_path / "own"))
    with pytest.raises(BadFileError, match=r"POLYSEME_WEIGHTS, .*own, lacks .* tokenizer\.json"):
        ENGLISH.find(download=False)
    assert main(["download"]) == 0
    assert contents(tmp_path / "own") == FILES


def test_another_models_folder_is_refused_and_left_as_it_is(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("POLYSEME_WEIGHTS", str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"a month of training")
    assert main(["download"]) == 1
    assert "Name another folder" in capsys.readouterr().err
    assert (tmp_path / "model.safetensors").read_bytes() == b"a month of training"


def test_the_sdk_alone_says_where_to_download(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, type(ENGLISH).__module__, None)
    assert main(["download"]) == 3
    assert "on the gateway's machine" in capsys.readouterr().err
