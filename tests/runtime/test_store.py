import json
import os
import shutil
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from polyseme import AlreadyExistsError, BadFileError, Client, InvalidArgumentError, PolysemeError
from polyseme.v1.store_pb2 import ListModelsRequest
from polyseme_services.runtime.files import Files
from polyseme_services.runtime.jobs import Jobs
from polyseme_services.runtime.manifest import read_manifest
from polyseme_services.runtime.service import StoreService
from polyseme_services.runtime.store import model_shelf
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from tests.made import topical_text


def publish(shelf, folder, content, replace=False):
    folder.mkdir()
    (folder / "manifest.json").touch()
    (folder / "content").write_text(content)
    return shelf.publish(folder, "m", replace, silent)


def test_of_two_jobs_with_one_name_the_second_loses(tmp_path):
    shelf = model_shelf(tmp_path)
    publish(shelf, tmp_path / "draft", "first")
    with pytest.raises(AlreadyExistsError):
        publish(shelf, tmp_path / "draft", "second")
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


def test_a_waiting_job_is_cancelled_at_once_and_never_runs(tmp_path):
    worker_free, ran = threading.Event(), []
    jobs = Jobs(
        tmp_path,
        Files(tmp_path / "files"),
        SimpleNamespace(run=lambda job: worker_free.wait() and job()),
    )
    job = jobs.start(lambda draft, progress: ran.append(draft))
    reason = jobs.cancel(job.id).error.reason
    worker_free.set()
    while list(tmp_path.glob("*/draft")):
        time.sleep(0.01)
    assert (reason, ran) == ("CANCELLED", [])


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
    with pytest.raises(InvalidArgumentError, match="offset"):
        files.append(file_id, 0, b"abc")
    assert files.read(file_id, 1) == b"bc"


def test_only_forgotten_files_are_cleared(tmp_path):
    files = Files(tmp_path)
    old, new = files.create("old"), files.create("new")
    os.utime(files.source(old).path, (0, 0))
    files.delete_forgotten()
    assert [path.name for path in tmp_path.iterdir()] == [new]


def test_a_bug_in_a_job_is_logged_and_not_shown(tmp_path, caplog):
    jobs = Jobs(tmp_path, Files(tmp_path / "files"), ThisMachine())
    job = jobs.start(lambda draft, progress: {}["private detail"])
    while not (job := jobs.get(job.id)).done:
        time.sleep(0.01)
    assert job.error.reason == "INTERNAL"
    assert "private detail" not in job.error.message
    assert "private detail" in caplog.text


@pytest.mark.parametrize(("killed", "message"), [(True, "ended before"), (False, "cancelled")])
def test_a_job_ends_with_its_process_and_is_cleared(tmp_path, monkeypatch, killed, message):
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path))
    (tmp_path / "text.txt").write_text(topical_text())
    start = "print(polyseme.Client().start_train('text.txt', 'm', epochs=1000, sample=0).id)"
    command = [sys.executable, "-uc", f"import polyseme, sys; {start}; sys.stdin.read()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    client = Client()
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        job = client.job(process.stdout.readline().strip())
        if killed:
            process.kill()
    assert not job.done
    with pytest.raises(PolysemeError, match=message):
        client.wait(job)
    client.create_corpus(tmp_path / "text.txt", "next")
    assert [
        *tmp_path.glob("models/*"),
        *tmp_path.glob("files/*"),
        *tmp_path.glob("jobs/*/draft"),
    ] == []
