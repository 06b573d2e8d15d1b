"""The edits of an inventory, which lie over the entries that were found.

An edit's revision shares all its other files with the one before, and has a longer copy of this
one. For each edit, it holds the whole new state of every lemma that the edit changed.
"""

import json
import shutil
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from polyseme_services.senses.inventory.entries import Entry
from polyseme_services.senses.inventory.entry_file import read_senses
from polyseme_services.senses.inventory.rows import Rows, compact_json, writing

EDITS = "edits.sqlite"
REBUILD = "rebuild"
"""The action of a revision whose senses were found anew, and took over the edits before it."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS history (
    revision INTEGER PRIMARY KEY, time TEXT, action TEXT, summary TEXT, undoes INTEGER);
CREATE TABLE IF NOT EXISTS states (
    lemma TEXT, revision INTEGER, is_edited INTEGER, ambiguity REAL, senses TEXT, redirects TEXT,
    PRIMARY KEY (lemma, revision)) WITHOUT ROWID;
"""


class Edit(NamedTuple):
    """One line of an inventory's history. `undoes` is the revision that it takes back, or 0."""

    revision: int
    time: str
    action: str
    summary: str
    undoes: int = 0

    @classmethod
    def now(cls, revision: int, action: str, summary: str, undoes: int = 0) -> "Edit":
        """Describe an edit that is being made."""
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        return cls(revision, moment, action, summary, undoes)


class State(NamedTuple):
    """What the edits have made of a lemma.

    Attributes:
        entry: Its entry, which has no senses if all were removed, or None if it is as it was found.
        redirects: For each id that the edits have retired, the id in its place, or "".
        is_edited: Whether an edit stands, so that the entry outlasts a rebuild.
    """

    entry: Entry | None = None
    redirects: Mapping[str, str] = {}
    is_edited: bool = False


class EditFile:
    """Reads the edits in a folder. Where it has no such file, there are none."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / EDITS
        self._select = Rows(self._path).select if self._path.exists() else lambda *_: []

    @cached_property
    def lemmas(self) -> dict[str, bool]:
        """For each lemma that has a state, whether an edit of it stands."""
        rows = self._select("lemma, is_edited, max(revision) FROM states GROUP BY lemma")
        return {lemma: bool(is_edited) for lemma, is_edited, _ in rows}

    @property
    def edited(self) -> list[str]:
        """The lemmas of which an edit stands."""
        return [lemma for lemma, is_edited in self.lemmas.items() if is_edited]

    def state(self, lemma: str, before: int = 1 << 62) -> State:
        """Return a lemma's present state, or the one that it had `before` a revision."""
        query = (
            "is_edited, ambiguity, senses, redirects FROM states WHERE lemma = ? AND revision < ? "
            "ORDER BY revision DESC LIMIT 1"
        )
        rows = self._select(query, lemma, before) if lemma in self.lemmas else []
        for is_edited, ambiguity, senses, redirects in rows:
            entry = Entry(lemma, ambiguity, read_senses(senses)) if senses else None
            return State(entry, json.loads(redirects), bool(is_edited))
        return State()

    def history(self) -> list[Edit]:
        """List the edits, from the oldest."""
        return list(map(Edit._make, self._select("* FROM history ORDER BY revision")))

    def changed_by(self, revision: int) -> list[str]:
        """List the lemmas that a revision changed."""
        return [row[0] for row in self._select("lemma FROM states WHERE revision = ?", revision)]

    def write_next(self, folder: Path, edit: Edit, states: Mapping[str, State]) -> None:
        """Write these edits and one more into `folder`. A rebuild drops the earlier states."""
        if self._path.exists():
            shutil.copyfile(self._path, folder / EDITS)
        rows = [
            (lemma, edit.revision, is_edited, *_columns(entry), compact_json(redirects))
            for lemma, (entry, redirects, is_edited) in states.items()
        ]
        # The dropped states may quote text that the model no longer has.
        dropping = "DELETE FROM states; VACUUM;" * (edit.action == REBUILD)
        with writing(folder / EDITS, _SCHEMA + dropping) as file:
            file.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?)", edit)
            file.executemany("INSERT INTO states VALUES (?, ?, ?, ?, ?, ?)", rows)


def _columns(entry: Entry | None) -> tuple[float | None, str | None]:
    """Return an entry's ambiguity and its senses as they are stored."""
    return (entry.ambiguity, compact_json(entry.senses)) if entry else (None, None)
