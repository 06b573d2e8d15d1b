import gzip
import io
import lzma
import stat
import tarfile
import zipfile
from unittest.mock import Mock

import numpy as np
import pytest

from polyseme import BadFileError
from polyseme_services.corpus import batches
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.runtime.store import sources, zips
from polyseme_services.text.documents.markup import wiki
from tests.files import zipped
from tests.made import corpus_of, damaged_copies, invented_words, sentences_of, source_of

PUMP, VALVE = "The pump hums.", "A valve leaks."


def tarred(members, compression=""):
    """A member's name may be a `TarInfo`."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in members.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            data = content if isinstance(content, bytes) else content.encode()
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def read(folder, content, name):
    return corpus_of(folder, source_of(folder, content, name))


def place_of(corpus, word):
    return next(sentences_with(corpus, corpus.ids[word]))[1:3]


PACKERS = {
    "a.zip": zipped,
    "a.tar": tarred,
    "a.tgz": lambda members: tarred(members, "gz"),
    "a.tar.bz2": lambda members: tarred(members, "bz2"),
    "no-suffix": lambda members: tarred(members, "xz"),
    "a.txt": zipped,
    "a.zip.gz": lambda members: gzip.compress(zipped(members)),
}


@pytest.mark.parametrize("name", PACKERS)
def test_a_sentence_names_its_archive_member_and_line(tmp_path, name):
    members = {"./x/a.txt": PUMP, "x/b.html.xz": lzma.compress(f"<p>\n\n{VALVE}".encode())}
    corpus = read(tmp_path, PACKERS[name](members), name)
    assert sentences_of(corpus) == ["the pump hums", "a valve leaks"]
    assert place_of(corpus, "valve") == (f"{name}/x/b.html.xz", 3)
    assert not corpus.manifest["notes"]


@pytest.mark.parametrize("seed", range(4))
def test_any_tree_of_archives_gives_its_texts_in_order(tmp_path, seed):
    random, words = np.random.default_rng(seed), invented_words(40, seed)
    left = words.copy()

    def archive(depth):
        members = {}
        for number in range(random.integers(1, 4)):
            is_nested = depth < 3 and random.random() < 0.5
            members[f"m{number}"] = archive(depth + 1) if is_nested else left.pop(0)
        return (zipped, tarred)[random.integers(2)](members)

    assert sentences_of(read(tmp_path, archive(1), "a")) == words[: len(words) - len(left)]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_hidden_members_are_skipped_and_no_name_leads_outside(tmp_path, pack):
    (store := tmp_path / "store").mkdir()
    hidden = dict.fromkeys([".git/config", "x/._a.txt", "__MACOSX/a.txt"], "Hidden words.")
    corpus = read(store, pack({**hidden, "../../../up.txt": PUMP, f"{tmp_path}/root": VALVE}), "a")
    assert sentences_of(corpus) == ["the pump hums", "a valve leaks"]
    assert place_of(corpus, "pump") == ("a/up.txt", 1)
    assert list(tmp_path.iterdir()) == [store]


def test_links_are_not_followed(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Private words.")
    in_zip, in_tar = zipfile.ZipInfo("link.txt"), tarfile.TarInfo("link.txt")
    in_zip.external_attr = stat.S_IFLNK << 16
    in_tar.type, in_tar.linkname = tarfile.SYMTYPE, str(secret)
    for content in zipped({in_zip: str(secret), "a": PUMP}), tarred({in_tar: "", "a": PUMP}):
        assert sentences_of(read(tmp_path, content, "a")) == ["the pump hums"]


def test_a_damaged_member_costs_only_itself(tmp_path):
    content = zipped({"a.txt": "Some other words.", "b.txt": PUMP}, zipfile.ZIP_STORED)
    corpus = read(tmp_path, content.replace(b"other", b"xxxxx"), "a.zip")
    assert sentences_of(corpus) == ["the pump hums"]
    assert corpus.manifest["notes"][0].startswith("Left out: a.zip/a.txt: truncated or damaged")


@pytest.mark.parametrize("length", [1024, 1100, 1540])
def test_a_truncated_tar_keeps_its_whole_members_and_says_so(tmp_path, length):
    corpus = read(tmp_path, tarred({"a": PUMP, "b": VALVE})[:length], "a.tar")
    assert sentences_of(corpus) == ["the pump hums"]
    assert "truncated" in corpus.manifest["notes"][0]


def test_a_document_that_fails_late_leaves_none_of_its_words(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "BUFFER_BYTES", 100)
    text = "".join(f"{word}.\n" for word in invented_words(9_000))
    members = {"a": PUMP, "b.gz": gzip.compress(text.encode())[:-9], "c": VALVE}
    monkeypatch.setattr(batches, "BATCH_BYTES", 50_000)
    corpus = read(tmp_path, zipped(members), "a.zip")
    assert sentences_of(corpus) == ["the pump hums", "a valve leaks"]
    assert place_of(corpus, "valve") == ("a.zip/c", 1)


def failing_with(error, folder, monkeypatch):
    monkeypatch.setattr(wiki, "lines_in", Mock(side_effect=error))
    return read(folder, zipped({"a": '<doc id="1">', "b": PUMP}), "a.zip")


@pytest.mark.parametrize(
    ("error", "cause"),
    [(KeyError("oops"), "truncated or damaged ('oops')."), (MemoryError(), "too little memory")],
)
def test_a_readers_own_exception_becomes_a_note(tmp_path, monkeypatch, error, cause):
    [note] = failing_with(error, tmp_path, monkeypatch).manifest["notes"]
    assert note.startswith(f"Left out: a.zip/a: {cause}")


def test_a_missing_library_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    with pytest.raises(ImportError):
        failing_with(ImportError(), tmp_path, monkeypatch)


def encrypted(content):
    flags = content.index(b"PK\1\2") + 8
    return content[:flags] + b"\1" + content[flags + 1 :]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a": PUMP})[:-30], r"^a\.zip: truncated or damaged"),
        (encrypted(zipped({"a": PUMP})), "is encrypted"),
        (zipped({"a": PUMP}, zipfile.ZIP_BZIP2), "Unpack it first"),
        (zipped({"b": tarred({"c": zipped({"d": zipped({"e": PUMP})})})}), "d lies within 3 arch"),
        (zipped({"a": "", "b": "", "c": "", "d": "", "e": PUMP}), "over 4 members"),
        (tarred({"a": zipped(dict.fromkeys("bcd", "")), "e": PUMP}), "over 4 members"),
        (zipped({"a": " " * 2_000_000}), "over 100 times its size"),
        (tarred({"a": " " * 2_000_000}, "bz2"), "over 100 times its size"),
        (zipped({**dict.fromkeys("abc", gzip.compress(b" " * 600_000)), "d": PUMP}), "100 times"),
        (zipped({"a.xls": b"\xd0\xcf\x11\xe0" + bytes(50), "b": "{\\rtf1"}), "old.*Rich Text"),
    ],
    ids=range(10),
)
def test_an_archive_that_gives_nothing_says_why(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(zips, "MAX_MEMBERS", 4)
    monkeypatch.setattr(sources, "_UNCHECKED_BYTES", 1 << 20)
    with pytest.raises(BadFileError, match=message):
        read(tmp_path, content, "a.zip")


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz"])
def test_damage_gives_a_corpus_or_a_clear_error(tmp_path, name):
    outcomes = set()
    for damaged in damaged_copies(PACKERS[name]({"a.txt": PUMP, "b.md": VALVE}), 40):
        try:
            outcomes.add(len(sentences_of(read(tmp_path, damaged, name))))
        except BadFileError:
            outcomes.add("refused")
    assert len(outcomes) > 1


def test_what_lies_among_documents_is_not_learned(tmp_path):
    others = {
        "app.py": "import os",
        "site.min.css": "p { color: red }",
        "poetry.lock": "name = 'x'",
        "package.json": '{"description": "A tool that does one thing well"}',
        "Makefile": "all: build",
        "run": "#!/bin/sh\necho hello",
        "tool.pl": "my $x = 1;",
    }
    corpus = read(tmp_path, zipped({**others, "news.pl": "Pompa działa."}), "a.zip")
    assert sentences_of(corpus) == ["pompa działa"]
    assert "left out: 7 (a.zip/app.py;" in corpus.manifest["notes"][0]
