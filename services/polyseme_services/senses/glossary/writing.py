"""Writing a model's senses as a glossary, in which a user's text is always just text."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from polyseme.spreadsheet import as_csv
from polyseme_services.senses.editing.changes import BY_HAND, Changes
from polyseme_services.senses.glossary.rows import Row
from polyseme_services.senses.inventory.describing import sense_fields
from polyseme_services.senses.inventory.stored import Inventory

_EXAMPLES = 3
"""The fewest columns of examples in a table."""
_SHOWN = ("share", "origin", "wordnet")
"""The columns that are for a reader, and that an import passes over."""
_WIDTHS = {"word": 18, "id": 18, "label": 26, "share": 7, "origin": 11, "version": 10}
_WIDTH_OF_PROSE = 60
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

Described = tuple[Row, tuple[float | None, str, str]]
"""A sense's row, and its values for the `_SHOWN` columns."""


def described_senses(inventory: Inventory, lemmas: Iterable[str]) -> Iterator[Described]:
    """Yield a row for each main sense of the lemmas, and for each edited one.

    A row has all the examples that a user gave, so that a new model can be made from it.
    """
    changes = Changes(inventory)
    for entry in filter(None, map(inventory.entry, lemmas)):
        for sense in (one for one in entry.senses if one.is_main or one.is_edited):
            fields, kept = sense_fields(entry, sense, 0), inventory.examples(entry.lemma, sense)
            own = [one for one in kept if one.file == BY_HAND]
            texts = list(dict.fromkeys(" ".join(one.text.split()) for one in (*own, *kept)))
            cells = [changes.written(entry.lemma), fields["id"], sense.label, sense.meaning]
            word, sense_id, label, definition = (_CONTROL.sub(" ", cell) for cell in cells)
            examples = [_CONTROL.sub(" ", text) for text in texts[: max(len(own), _EXAMPLES)]]
            row = Row(word, sense_id, label, definition, examples).with_version()
            yield row, (sense.share, fields["origin"], " ".join(fields["wordnet"]))


def write_glossary(path: Path, senses: Sequence[Described], kind: str, language: str) -> None:
    """Write some senses to a file in one of `GLOSSARY_FORMATS`."""
    if kind == "tbx":
        _tbx([row for row, _ in senses], language or "und").write(path, "utf-8", True)
    elif kind == "json":
        items = [
            dict(zip(Row._fields[:5], row, strict=False))
            | dict(zip(_SHOWN, shown, strict=True), version=row.version)
            for row, shown in senses
        ]
        path.write_text(json.dumps(items, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    elif kind == "xlsx":
        _write_workbook(path, _table(senses))
    else:
        path.write_bytes(as_csv(_table(senses)).encode())


def _table(senses: Sequence[Described]) -> list[list[object]]:
    """Lay senses out as rows under headings, with a column for each example."""
    count = max([_EXAMPLES, *(len(row.examples) for row, _ in senses)])
    examples = ["example", *(f"example {number}" for number in range(2, count + 1))]
    table: list[list[object]] = [[*Row._fields[:4], *examples, *_SHOWN, "version"]]
    for row, shown in senses:
        gap = [""] * (count - len(row.examples))
        table.append([*row[:4], *row.examples, *gap, *shown, row.version])
    return table


def _write_workbook(path: Path, table: list[list[object]]) -> None:
    """Write a table as an Excel workbook, in which no text becomes a formula, number or link."""
    from xlsxwriter import Workbook

    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with Workbook(path, options) as book:
        sheet, headings = book.add_worksheet("Glossary"), table[0]
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        percent = book.add_format({"num_format": "0%", "valign": "top"})
        for column, heading in enumerate(headings):
            width = _WIDTHS.get(str(heading), _WIDTH_OF_PROSE)
            sheet.set_column(column, column, width, percent if heading == "share" else text)
        sheet.add_write_handler(
            str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else 0
        )
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        for number, row in enumerate(table[1:], 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table) - 1, len(headings) - 1)


def _tbx(rows: Sequence[Row], language: str) -> "ElementTree.ElementTree[ElementTree.Element]":
    """Lay senses out in TBX-Basic (ISO 30042:2008), with a concept for each."""

    def add(
        parent: ElementTree.Element, tag: str, text: str = "", **keys: str
    ) -> ElementTree.Element:
        """Append an element with some text and attributes."""
        child = ElementTree.SubElement(parent, tag, keys)
        child.text = text
        return child

    root = ElementTree.Element("martif", {"type": "TBX-Basic", _LANGUAGE: language})
    header = add(root, "martifHeader")
    add(add(add(header, "fileDesc"), "sourceDesc"), "p", "Exported by Polyseme")
    add(add(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body = add(add(root, "text"), "body")
    for row in rows:
        # An XML id may have only a few kinds of character, so any other is written by its number.
        name = re.sub("[^A-Za-z0-9_]", lambda sign: f".{ord(sign[0]):x}.", row.id.replace("#", "_"))
        concept = add(body, "termEntry", id=f"s_{name}")
        if row.definition:
            add(concept, "descrip", row.definition, type="definition")
        add(concept, "note", f"{row.id}: {row.label}")
        term = add(add(concept, "langSet", **{_LANGUAGE: language}), "tig")
        add(term, "term", row.word)
        for example in row.examples:
            add(term, "descrip", example, type="context")
    ElementTree.indent(root)
    return ElementTree.ElementTree(root)
