import csv

import pytest

from polyseme.spreadsheet import save_table
from polyseme_services.senses.forms import base_forms


@pytest.mark.parametrize(
    ("language", "word", "form", "other"),
    [
        ("en", "leaf", "leaves", "leafy"),
        ("en", "kubelet", "kubelets", "kube"),
        ("de", "schloss", "schlösser", "schlüssel"),
        ("cs", "zámek", "zámekem", "zámořský"),
    ],
)
def test_a_form_leads_to_its_word(language, word, form, other):
    bases = base_forms(language)
    assert bases(word)[0] in bases(form)
    assert bases(word)[0] not in bases(other)


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@a", "\t=a", 'a";=1'])
def test_no_cell_starts_a_formula(tmp_path, text):
    save_table(tmp_path / "a.csv", [["word", "senses"], [text, text]], False)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        _, row = csv.reader(file)
    assert row[0].removeprefix("'") == text
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
