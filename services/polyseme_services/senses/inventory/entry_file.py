"""An inventory's entries in an SQLite file, from which a look-up reads only the rows it needs.

A row holds an `Entry` or a `Form` as JSON arrays, in the order of their fields. Fields at the end
of an array that have their default values are left out.
"""

import json
import sqlite3
import threading
from collections.abc import Iterable, Mapping
from contextlib import closing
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

ENTRIES = "entries.sqlite"

_FINE = Sense._fields.index("fine")
_EXAMPLES = Sense._fields.index("examples")
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA page_size = 16384;
CREATE TABLE entries (lemma TEXT PRIMARY KEY, ambiguity REAL, senses TEXT) WITHOUT ROWID;
CREATE TABLE forms (spelling TEXT PRIMARY KEY, form TEXT) WITHOUT ROWID;
CREATE TABLE redirects (id TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
"""


def write_entries(
    folder: Path, entries: Iterable[Entry], forms: Mapping[str, Form], redirects: Mapping[str, str]
) -> None:
    """Write a new file of entries into `folder`."""
    rows = [(entry.lemma, entry.ambiguity, _json(entry.senses)) for entry in entries]
    form_rows = ((spelling, _json(forms[spelling])) for spelling in sorted(forms))
    with closing(sqlite3.connect(folder / ENTRIES)) as file:
        file.executescript(_SCHEMA)
        file.executemany("INSERT INTO entries VALUES (?, ?, ?)", sorted(rows))
        file.executemany("INSERT INTO forms VALUES (?, ?)", form_rows)
        file.executemany("INSERT INTO redirects VALUES (?, ?)", sorted(redirects.items()))
        file.commit()


class EntryFile:
    """Reads the `Entries` in a folder. Each thread has a connection of its own."""

    def __init__(self, folder: Path) -> None:
        # The file never changes, so it needs no locks, which a network's file system may lack.
        self._address = f"{(folder / ENTRIES).absolute().as_uri()}?mode=ro&immutable=1"
        self._local = threading.local()

    def entry(self, lemma: str) -> Entry | None:
        """Return a lemma's entry, or None if there is none."""
        for ambiguity, senses in self._rows(
            "ambiguity, senses FROM entries WHERE lemma = ?", lemma
        ):
            return Entry(lemma, ambiguity, list(map(_sense, json.loads(senses))))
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

    def _rows(self, query: str, *values: str) -> list[Any]:
        """Return the rows that SELECT gives with the rest of its `query`."""
        if not hasattr(self._local, "file"):
            self._local.file = sqlite3.connect(self._address, uri=True)
        return self._local.file.execute(f"SELECT {query}", values).fetchall()


def _sense(fields: list[Any]) -> Sense:
    """Build a sense from its stored array."""
    fields[_FINE] = [FineSense(Gloss(*gloss), *rest) for gloss, *rest in fields[_FINE]]
    if len(fields) > _EXAMPLES:
        fields[_EXAMPLES] = [Example(*example) for example in fields[_EXAMPLES]]
    return Sense(*fields)


def _json(value: Any) -> str:
    """Write a value as JSON, in as few characters as it takes."""
    return json.dumps(_trimmed(value), ensure_ascii=False, separators=(",", ":"))


def _trimmed(value: Any) -> Any:
    """Turn named tuples into lists, without the fields at their ends that have default values."""
    if not isinstance(value, list | tuple):
        return value
    items = [item if isinstance(item, str | int | float) else _trimmed(item) for item in value]
    for default in reversed(getattr(value, "_field_defaults", {}).values()):
        if items[-1] != (list(default) if isinstance(default, tuple) else default):
            break
        items.pop()
    return items
