"""Tagging files."""

import csv
import io
import json
from dataclasses import asdict

import pytest
from pyarrow.parquet import read_table

from polyseme import BadFileError, MissingDataError, PolysemeError
from polyseme.cli.main import main
from polyseme_services.senses.tagging import running, tasks

TEXT = "É水: a bass and a trout.\r\n\r\nThe mud shore bank is wet. So the\r\nbass has a guitar.\r\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "=a.txt").write_bytes(TEXT.encode())
    (tmp_path / "in" / "b.html").write_text(
        "<html><body>\n<p>A <b>bank</b> loan.</p></body></html>"
    )
    return tmp_path / "in"


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    """A text of many batches."""
    for module in (running, tasks):
        monkeypatch.setattr(module, "BATCH_LENGTH", 400)
    lines = (f"Bass {n} has a {('trout', 'guitar')[n % 3 > 0]}.\n\n" for n in range(200))
    (tmp_path / "long.txt").write_text("".join(lines))
    return tmp_path / "long.txt"


def test_tags_have_their_exact_places(client, small, folder, home):
    *plain, marked = client.tag(folder, model=small)
    text = TEXT
    assert [(text[tag.start : tag.end], tag.line, tag.sense) for tag in plain] == [
        ("bass", 1, "bass#1"),
        ("bank", 3, "bank#2"),
        ("bass", 4, "bass#2"),
    ]
    assert (marked.file, marked.line, marked.label) == (str(folder / "b.html"), 2, "money")
    assert not list(home.glob("files/*"))


def test_a_list_of_words_is_tagged_whether_ambiguous_or_not(client, small, folder):
    with pytest.warns(UserWarning, match="not tagged: 1 .qzx"):
        tags = client.tag(folder, model=small, words=["trout", "banks", "qzx"])
    assert [tag.word for tag in tags] == ["trout"]
    with pytest.raises(MissingDataError, match="any of `words`"):
        client.tag(folder, model=small, words=["qzx"])


def test_each_format_has_the_same_tags(client, small, folder, monkeypatch):
    monkeypatch.chdir(folder)
    tags = list(map(asdict, client.tag(".", model=small)))
    assert client.export_tags(".", "../t.parquet", model=small).tags == 4
    assert read_table("../t.parquet").to_pylist() == tags
    for _ in range(2):  # The second time, the folder holds the output too.
        client.export_tags(".", "t.csv", model=small, replace=True)
    rows = list(csv.DictReader(io.StringIO((folder / "t.csv").read_text("utf-8-sig"))))
    assert [row["sense"] for row in rows] == [tag["sense"] for tag in tags]
    assert rows[0]["file"] == "'=a.txt"


def test_the_command_prints_lines_and_names_what_it_left_out(small, folder, capfd):
    (folder / "c.pdf").write_bytes(b"%PDF-1.4 and no more")
    assert main(["tag", str(folder), "--model", small]) == 0
    printed = capfd.readouterr()
    assert [json.loads(line)["line"] for line in printed.out.splitlines()] == [1, 3, 4, 2]
    assert "c.pdf" in printed.err


def test_files_without_any_text_are_refused(client, small, tmp_path):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(BadFileError, match=r"empty\.txt"):
        client.export_tags(tmp_path / "empty.txt", tmp_path / "t.csv", model=small)
    assert not (tmp_path / "t.csv").exists()


def test_batches_give_what_the_whole_text_gives(client, small, long_file):
    whole = client.disambiguate_text(long_file.read_text(), model=small)
    tags = client.tag(long_file, model=small)
    assert [(tag.start, tag.sense) for tag in tags] == [(use.start, use.sense.id) for use in whole]
    assert [tag.line for tag in tags] == list(range(1, 400, 2))


def test_a_job_that_was_cut_off_goes_on_unless_the_senses_changed(
    client, own, long_file, monkeypatch
):
    done, tag, limit = [], tasks.Tagger._tags, [5]

    def counted(tagger, parts):
        if len(done) >= limit[0]:
            raise PolysemeError("The power failed.")
        done.append(parts)
        return tag(tagger, parts)

    def cut_off():
        done.clear()
        limit[0] = 5
        with pytest.raises(PolysemeError, match="power"):
            client.tag(long_file, model=own)
        limit[0] = 999

    monkeypatch.setattr(tasks.Tagger, "_tags", counted)
    cut_off()
    assert len(client.tag(long_file, model=own)) == 200
    assert len(done) == len({parts[0].offset for parts in done}) > 5
    cut_off()
    client.rename_sense("bass#1", "perch", model=own)
    assert client.tag(long_file, model=own)[0].label == "perch"
