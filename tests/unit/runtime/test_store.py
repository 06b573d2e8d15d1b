import json
import shutil

import pytest

from polyseme import AlreadyExistsError, BadFileError, InvalidArgumentError
from polyseme.v1.store_pb2 import ListModelsRequest
from polyseme_services.catalogue.service import StoreService
from polyseme_services.handlers.shelves import model_shelf
from polyseme_services.runtime.store.files import Files
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.store.shelves import Shelf, read_consistently
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent


def publish(shelf, folder, content, replace=False):
    folder.mkdir()
    (folder / "manifest.json").touch()
    (folder / "content").write_text(content)
    return shelf.destination("m", replace).publish(folder, silent)


def test_of_two_jobs_with_one_name_the_second_loses(tmp_path):
    shelf = model_shelf(tmp_path)
    second = shelf.destination("m", replace=False)
    publish(shelf, tmp_path / "draft", "first")
    (tmp_path / "draft").mkdir()
    with pytest.raises(AlreadyExistsError):
        second.publish(tmp_path / "draft", silent)
    assert (shelf.find("m") / "content").read_text() == "first"
    assert len(list(shelf.folder.glob(".m.*"))) == 1


@pytest.mark.parametrize("symlinks", [True, False])
def test_a_copied_store_opens_and_leaves_the_original_alone(tmp_path, symlinks):
    original, copy = model_shelf(tmp_path / "a"), model_shelf(tmp_path / "b")
    publish(original, tmp_path / "draft", "first")
    shutil.copytree(tmp_path / "a", tmp_path / "b", symlinks=symlinks)
    assert copy.names() == ["m", "starter"]
    publish(copy, tmp_path / "draft", "second", replace=True)
    assert [(shelf.find("m") / "content").read_text() for shelf in (original, copy)] == [
        "first",
        "second",
    ]


def test_a_half_deleted_model_frees_its_name_and_a_stray_folder_is_no_model(tmp_path):
    shelf = model_shelf(tmp_path)
    shutil.rmtree(publish(shelf, tmp_path / "draft", "first"))
    (shelf.folder / "stray").mkdir()
    assert shelf.names() == ["starter"]
    publish(shelf, tmp_path / "draft", "second")
    assert (shelf.find("m") / "content").read_text() == "second"


def test_what_a_crash_left_goes_and_what_another_name_uses_stays(tmp_path):
    shelf = model_shelf(tmp_path)
    publish(shelf, tmp_path / "draft", "first")
    (shelf.folder / "m").rename(shelf.folder / "renamed")
    (shelf.folder / f".m.{'0' * 32}").mkdir()
    publish(shelf, tmp_path / "draft", "second")
    shelf.delete("m")
    assert (shelf.find("renamed") / "content").read_text() == "first"
    shelf.delete("renamed")
    assert [path.name for path in shelf.folder.iterdir() if ".lock" not in path.name] == []


def test_nothing_is_added_to_a_deleted_model(tmp_path):
    shelf = model_shelf(tmp_path)
    folder = publish(shelf, tmp_path / "draft", "first")
    shelf.delete("m")
    with pytest.raises(FileNotFoundError):
        publish(Shelf("clustering", folder / "clusterings", {}), tmp_path / "draft", "late")
    assert not folder.exists()


def test_a_reading_starts_again_when_its_model_is_replaced(tmp_path):
    shelf = model_shelf(tmp_path)
    publish(shelf, tmp_path / "draft", "old")

    def read():
        first = (shelf.find("m") / "content").read_text()
        if first == "old":
            publish(shelf, tmp_path / "draft", "new", replace=True)
        return first, (shelf.find("m") / "content").read_text()

    assert read_consistently(read) == ("new", "new")


def test_models_come_in_pages(home, german):
    service = StoreService(home, ThisMachine())
    names, token = [], None
    while token != "":
        page = service.list_models(ListModelsRequest(page_size=1, page_token=token))
        [model] = page.models
        names.append(model.name)
        token = page.next_page_token
    assert names == sorted({*names, german, "starter"})


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(BadFileError, match="Upgrade"):
        read_manifest(tmp_path)


def test_a_repeated_chunk_is_not_added_twice(tmp_path):
    files = Files(tmp_path)
    file_id = files.create("../../name")
    files.append(file_id, 0, b"abc")
    assert [files.append(file_id, 0, data) for data in (b"abc", b"abcd")] == [3, 4]
    for offset, data in ((0, b"xbcde"), (0, b"ab"), (5, b"e")):
        with pytest.raises(InvalidArgumentError, match="offset"):
            files.append(file_id, offset, data)
    with pytest.raises(InvalidArgumentError, match="upload's size"):
        files.append(file_id, 2**64 - 1, b"e")
    assert files.read(file_id, 1) == b"bcd"
