"""Reading an SQLite file that never changes, and the compact JSON that its rows hold."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

# A file is written in a draft, which is flushed when it is published, and otherwise thrown away.
_UNSAFE_AND_FAST = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"


class Rows:
    """A published SQLite file. Each thread has a connection of its own."""

    def __init__(self, path: Path) -> None:
        # The file never changes, so it needs no locks, which a network's file system may lack.
        self._address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
        self._local = threading.local()

    def select(self, query: str, *values: str | int) -> list[Any]:
        """Return the rows that SELECT gives with the rest of its `query`."""
        if not hasattr(self._local, "file"):
            self._local.file = sqlite3.connect(self._address, uri=True)
        return self._local.file.execute(f"SELECT {query}", values).fetchall()


@contextmanager
def writing(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """Open an SQLite file in a draft, run the statements of its `schema`, and commit at the end."""
    with closing(sqlite3.connect(path)) as file:
        file.executescript(_UNSAFE_AND_FAST + schema)
        yield file
        file.commit()


def compact_json(value: Any) -> str:
    """Write a value as JSON, with named tuples as arrays that lack the defaults at their ends."""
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
