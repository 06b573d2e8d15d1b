"""What other users of the machine can read."""

import os
import stat

import pytest

from polyseme import Client
from tests.made import topical_text


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def readable(folder, by):
    """The files that the group, or others, reach from the folder. `by` is S_IRWXG or S_IRWXO."""
    if not mode(folder) & by & 0o111:
        return []
    inside = [path for path in folder.iterdir() if not path.is_symlink()]
    files = [path for path in inside if path.is_file() and mode(path) & by & 0o444]
    return files + [file for path in inside if path.is_dir() for file in readable(path, by)]


def fill(store, tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_HOME", str(store))
    (tmp_path / "text.txt").write_text(topical_text(100))
    Client().create_corpus(tmp_path / "text.txt", "secret")
    Client().train_vectors("secret", "secret", epochs=1, dimensions=4, sample=0)
    assert list(store.rglob("*.sentences.txt"))


@pytest.mark.parametrize("existing_mode", [None, 0o755, 0o777])
def test_a_store_is_its_owners_alone(tmp_path, monkeypatch, existing_mode):
    store = tmp_path / "store"
    if existing_mode:
        store.mkdir()
        store.chmod(existing_mode)
    fill(store, tmp_path, monkeypatch)
    assert readable(store, stat.S_IRWXO) + readable(store, stat.S_IRWXG) == []
    assert mode(store) == (existing_mode or 0o700)


def test_a_volume_that_kubernetes_gives_to_a_group_stays_the_groups(tmp_path, monkeypatch):
    (store := tmp_path / "store").mkdir()
    store.chmod(0o2775)
    fill(store, tmp_path, monkeypatch)
    Client().models()
    assert readable(store, stat.S_IRWXO) == []
    assert set(store.rglob("*.sentences.txt")) <= set(readable(store, stat.S_IRWXG))


@pytest.mark.parametrize("folder", [".polyseme", "elsewhere"])
def test_an_open_store_is_closed_by_its_first_use(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    fill(store := tmp_path / folder, tmp_path, monkeypatch)
    for path in (store, *store.iterdir()):
        path.chmod(0o755)
    assert readable(store, stat.S_IRWXO)
    assert Client().examples("ship", model="secret")
    assert readable(store, stat.S_IRWXO) + readable(store, stat.S_IRWXG) == []
    assert mode(store) == (0o700 if folder == ".polyseme" else 0o755)


def test_a_question_makes_no_store(tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "store"))
    assert Client().predict_polysemy("bank").senses
    assert not (tmp_path / "store").exists()


@pytest.mark.parametrize("name", ["list.csv", "list.csv.gz"])
@pytest.mark.parametrize("old_mode", [None, 0o600, 0o640, 0o666, 0o400])
def test_saving_over_a_file_keeps_its_mode(tmp_path, name, old_mode):
    if old_mode:
        (tmp_path / name).touch()
        (tmp_path / name).chmod(old_mode)
    saved = Client().export_ambiguous(tmp_path / name, top=1, replace=True)
    assert saved.stat().st_size
    assert mode(saved) == (old_mode or 0o644)
