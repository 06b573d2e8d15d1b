"""A document is read by the service, whichever transport carries it."""

import pytest

from polyseme import BadFileError
from polyseme.client.base import documents
from polyseme_services.senses.disambiguation import service
from tests.files import zipped

FISH, BAND = "He caught a bass in the lake.", "She plays bass in a jazz band."


def basses(results):
    return [found for found in results if found.word == "bass"]


def test_offsets_in_plain_text_are_those_of_the_file(client, tmp_path, monkeypatch):
    monkeypatch.setattr(service, "MAX_TEXT_LENGTH", 3)  # In this process, it is read in parts.
    text = f"Notes\r\n\r\n  {FISH}\r\nPage 2\r\n{BAND}"
    (tmp_path / "a.log").write_bytes(text.encode("utf-8-sig"))
    found = basses(client.disambiguate_document(tmp_path / "a.log"))
    assert [(text[one.start : one.end], one.line) for one in found] == [("bass", 3), ("bass", 5)]


def test_an_uploaded_archive_gives_members_lines_and_causes(client, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_MOST_INLINE_BYTES", 10)
    page = f"<h1>Trout and perch</h1>\n<p class=bass>\n{BAND}"
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.html": page, "b.csv": "x,y\n1,2\n"}))
    results = client.disambiguate_document(path)
    [found], alone = basses(results), client.disambiguate("bass", BAND)
    assert (found.file, found.line, found.page) == (f"{path}/a.html", 3, None)
    assert (found.sense, found.confidence) == (alone.sense, alone.confidence)
    assert "b.csv has no field of prose" in results[0].note


def test_a_documents_vector_is_that_of_its_prose(client, tmp_path):
    (tmp_path / "a.html").write_text(f"<style>p {{ color: red }}</style><p>{FISH}")
    assert client.embed_document(tmp_path / "a.html").vector == client.embed(FISH).vector


def test_an_unreadable_document_is_refused_with_its_cause(client, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"{FISH}\nA café.".encode("latin-1"))
    with pytest.raises(BadFileError, match=r"a\.txt, line 2: not UTF-8"):
        client.disambiguate_document(tmp_path / "a.txt")


def test_finding_nothing_does_not_hide_what_was_unreadable(client, tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a.txt": "Zorb.", "b.tex": FISH}))
    with pytest.raises(BadFileError, match=r"no ambiguous word.*b\.tex is LaTeX"):
        client.disambiguate_document(tmp_path / "a.zip")
