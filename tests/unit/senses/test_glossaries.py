"""Exporting senses as a glossary, and importing one."""

import csv
import json
import random
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from polyseme import BadFileError

CLEAN = "term,label,definition,example\nPC,computer,a machine for software,\nPC,café,a policeman,\n"
ODD_TEXT = ["=1+1", "+x", "@a", "<b>&amp;", 'a "b", c; d', "007", "1e5", "é水", "'=x", "TRUE", "-"]


def meanings(client, word, model):
    senses = client.senses(word, model=model).senses
    return sorted((sense.id, sense.label, sense.definition) for sense in senses)


def edited(path, change):
    """Save an exported CSV file again, with the rows that `change` makes of its own."""
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(change({row["id"]: row for row in rows}))
    return path


@pytest.mark.parametrize("kind", ["csv", "xlsx", "json"])
def test_any_text_comes_back_as_it_went_out(client, own, tmp_path, kind):
    pick = random.Random(0)
    for text in ODD_TEXT:
        definition = " ".join(pick.sample(ODD_TEXT, 2))
        client.add_sense("bass", model=own, label=text, definition=definition)
    path = client.export_glossary(tmp_path / f"out.{kind}", model=own, words=["bass"])
    assert client.import_glossary(path, model=own).action == "none"
    client.import_glossary(path, model=f"{own}-new", language="en")
    assert meanings(client, "bass", f"{own}-new") == meanings(client, "bass", own)


def test_a_users_text_stays_text_in_each_export(client, own, tmp_path):
    client.rename_sense("bass#1", "=1+1", model=own, definition="<a>&\x01")
    paths = {
        kind: client.export_glossary(tmp_path / f"out.{kind}", model=own, words=["bass"])
        for kind in ("csv", "xlsx", "tbx")
    }
    assert '"\'=1+1"' in paths["csv"].read_text("utf-8-sig")
    with ZipFile(paths["xlsx"]) as book:
        assert b"<t>=1+1</t>" in book.read("xl/sharedStrings.xml")
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    concepts = ElementTree.parse(paths["tbx"]).findall("text/body/termEntry")
    assert [one.findtext("langSet/tig/term") for one in concepts] == ["bass", "bass"]
    assert concepts[0].findtext("descrip").strip() == "<a>&"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode(),
        f"Our terms,,,\n\n{CLEAN.replace('term,label', ' Term ,LABEL')},,,\n".encode(),
        json.dumps(list(csv.DictReader(CLEAN.splitlines()))).encode(),
    ],
)
def test_a_glossary_as_it_is_really_saved_makes_a_model(client, name, tmp_path, saved):
    (path := tmp_path / "terms.csv").write_bytes(saved)
    client.import_glossary(path, model=name)
    assert meanings(client, "PC", name) == [
        ("pc#1", "computer", "a machine for software"),
        ("pc#2", "café", "a policeman"),
    ]
    uses = client.disambiguate_text("The PC arrested a thief for the police.", model=name)
    assert [use.sense.id for use in uses] == ["pc#2"]


def test_an_import_is_one_edit_of_the_cells_that_were_changed(client, own, tmp_path):
    path = client.export_glossary(tmp_path / "out.csv", model=own)
    client.rename_sense("bank#1", "lender", model=own)

    def change(rows):
        rows["bass#1"]["label"] = "perch"
        return [*rows.values(), {"word": "bass", "label": "debt"}]

    edit = client.import_glossary(edited(path, change), model=own)
    assert "added: 1. Changed: 1." in edit.summary
    assert [label for _, label, _ in meanings(client, "bass", own)] == ["perch", "music", "debt"]
    assert meanings(client, "bank", own)[0][1] == "lender"
    client.undo(model=own)
    assert [label for _, label, _ in meanings(client, "bass", own)] == ["fish", "music"]


def test_an_unknown_id_and_a_conflict_are_named_and_nothing_changes(client, own, tmp_path):
    path = client.export_glossary(tmp_path / "out.csv", model=own, words=["bass", "bank"])
    client.rename_sense("bank#1", "lender", model=own)

    def change(rows):
        rows["bass#1"]["label"], rows["bank#1"]["label"] = "perch", "firm"
        rows["bass#2"]["id"] = "bass#9"
        return rows.values()

    with pytest.raises(BadFileError, match=r"line 3: .*bass#9.*line 4: the label of bank#1"):
        client.import_glossary(edited(path, change), model=own)
    assert client.senses("bass", model=own).revision == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n", "lacks a glossary's headings"),
        ("word,label\n", "0 rows"),
        ("word,label,example\nbass,fish,No such word.\n", "line 2"),
        ("<martif/>", "is XML"),
        ('[{"word": 1, "label": "x"}]', "must be text"),
    ],
)
def test_a_bad_glossary_makes_no_model(client, name, tmp_path, content, cause):
    (path := tmp_path / "terms.csv").write_text(content)
    with pytest.raises(BadFileError, match=cause):
        client.import_glossary(path, model=name)
    assert name not in [model.name for model in client.models()]


def test_two_labels_can_be_swapped_but_not_shared(client, own, tmp_path):
    (path := tmp_path / "in.csv").write_text("id,label\nbass#1,music\nbass#2,fish\n")
    client.import_glossary(path, model=own)
    assert [label for _, label, _ in meanings(client, "bass", own)] == ["music", "fish"]
    path.write_text("id,label\nbass#1,fish\n")
    with pytest.raises(BadFileError, match="line 2: bass#2 has the label"):
        client.import_glossary(path, model=own)


def test_a_term_may_have_signs_within_it_but_not_around_it(client, name, tmp_path):
    (path := tmp_path / "in.csv").write_text(
        "term,label\nR&D,research\nTCP/IP,protocol\nC++,code\n"
    )
    with pytest.raises(BadFileError, match=r'line 4: "C\+\+" cannot be a term.* sense of "C"'):
        client.import_glossary(path, model=name)
    path.write_text("term,label\nR&D,research\nTCP/IP,protocol\n")
    client.import_glossary(path, model=name)
    text = "Our R&D uses TCP/IP, but not R, D or TCP. IP is old."
    uses = client.disambiguate_text(text, model=name)
    assert [text[use.start : use.end] for use in uses] == ["R&D", "TCP/IP"]
    assert client.disambiguate("R&D", text, model=name).sense.label == "research"
