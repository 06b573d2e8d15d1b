"""Saving what a service has made as a file."""

import os

import numpy as np
import pytest
from gensim.models import KeyedVectors

from polyseme import (
    AlreadyExistsError,
    BadFileError,
    Client,
)


def test_export_is_read_by_gensim(client, starter, tmp_path, home):
    path = client.export(tmp_path / "starter.bin")
    exported = KeyedVectors.load_word2vec_format(path, binary=True)
    assert exported.index_to_key == starter.words
    assert np.array_equal(exported.vectors, starter.vectors.matrix)
    assert not list(home.glob("files/*"))
    with pytest.raises(AlreadyExistsError):
        client.export(path)


@pytest.mark.parametrize("target", ["-", "pipe"])
def test_an_export_goes_to_a_file_or_nowhere(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    os.mkfifo("pipe")
    with pytest.raises(BadFileError, match="standard output, a pipe"):
        Client().export_ambiguous(target, top=1, replace=True)
    assert [path.is_fifo() for path in tmp_path.iterdir()] == [True]


def test_an_export_onto_a_link_replaces_what_it_points_to(tmp_path):
    (file := tmp_path / "file.csv").write_text("old")
    (link := tmp_path / "link.csv").symlink_to(file)
    Client().export_ambiguous(link, top=1, replace=True)
    assert link.is_symlink()
    assert "word" in file.read_text()
