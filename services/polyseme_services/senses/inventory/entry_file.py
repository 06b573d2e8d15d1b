"""An inventory's entries in an SQLite file, from which a look-up reads only the rows it needs.

A row holds an `Entry` or a `Form` as JSON arrays, in the order of their fields. Fields at the end
of an array that have their default values are left out.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from polyseme_services.encoders.interface import Gloss
from polyseme_services.senses.inventory.entries import (
    Entry,
    Example,
    FineSense,
    Form,
    Reading,
    Sense,
)
from polyseme_services.senses.inventory.rows import Rows, compact_json, writing

ENTRIES = "entries.sqlite"

_FINE = Sense._fields.index("fine")
_EXAMPLES = Sense._fields.index("examples")
_SCHEMA = """
PRAGMA page_size = 16384;
CREATE TABLE entries (lemma TEXT PRIMARY KEY, ambiguity REAL, senses TEXT) WITHOUT ROWID;
CREATE TABLE forms (spelling TEXT PRIMARY KEY, form TEXT) WITHOUT ROWID;
CREATE TABLE redirects (id TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
"""


def write_entries(
    folder: Path, entries: Iterable[Entry], forms: Mapping[str, Form], redirects: Mapping[str, str]
) -> None:
    """Write a new file of entries into `folder`."""
    rows = [(entry.lemma, entry.ambiguity, compact_json(entry.senses)) for entry in entries]
    form_rows = ((spelling, compact_json(forms[spelling])) for spelling in sorted(forms))
    with writing(folder / ENTRIES, _SCHEMA) as file:
        file.executemany("INSERT INTO entries VALUES (?, ?, ?)", sorted(rows))
        file.executemany("INSERT INTO forms VALUES (?, ?)", form_rows)
        file.executemany("INSERT INTO redirects VALUES (?, ?)", sorted(redirects.items()))


class EntryFile:
    """Reads the `Entries` in a folder."""

    def __init__(self, folder: Path) -> None:
        self._rows = Rows(folder / ENTRIES).select

    def entry(self, lemma: str) -> Entry | None:
        """Return a lemma's entry, or None if there is none."""
        for ambiguity, senses in self._rows(
            "ambiguity, senses FROM entries WHERE lemma = ?", lemma
        ):
            return Entry(lemma, ambiguity, read_senses(senses))
        return None

    def form(self, spelling: str) -> Form:
        """Return what is listed under a written form, which may be nothing."""
        for (text,) in self._rows("form FROM forms WHERE spelling = ?", spelling):
            readings, *rest = json.loads(text) or [()]
            return Form([Reading(*reading) for reading in readings], *rest)
        return Form()

    def ambiguities(self) -> dict[str, float]:
        """Return each lemma's ambiguity, from the highest to the lowest."""
        return dict(self._rows("lemma, ambiguity FROM entries ORDER BY ambiguity DESC, lemma"))

    def redirects(self) -> Mapping[str, str]:
        """Map each id of an earlier revision that has gone to the id in its place, or to ""."""
        return dict(self._rows("id, target FROM redirects"))


def read_senses(text: str) -> list[Sense]:
    """Build the senses that `compact_json` wrote."""
    return list(map(_sense, json.loads(text)))


def _sense(fields: list[Any]) -> Sense:
    """Build a sense from its stored array."""
    fields[_FINE] = [_fine(FineSense(Gloss(*gloss), *rest)) for gloss, *rest in fields[_FINE]]
    if len(fields) > _EXAMPLES:
        fields[_EXAMPLES] = [Example(*example) for example in fields[_EXAMPLES]]
    return Sense(*fields)


def _fine(fine: FineSense) -> FineSense:
    """Turn the stored arrays of any examples in a fine sense into examples."""
    return (
        fine._replace(examples=[Example(*one) for one in fine.examples]) if fine.examples else fine
    )
