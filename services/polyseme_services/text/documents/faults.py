"""Counting what the readers of documents leave out, and telling the user why."""

import errno
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from polyseme.errors import BadFileError, PolysemeError, printable

_PLACES_SHOWN = 5
_CAUSES_SHOWN = 50
_LONGEST_CAUSE = 200
_SYSTEM_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.EIO)


class PartlyReadError(BadFileError):
    """Part of a file, such as a scanned page, cannot be read. The rest has been, and is kept."""


@dataclass
class FaultTally:
    """Counts what readers had to leave out, by kind, and remembers the first places of each.

    A kind is the text that describes it to the user, such as "Broken records, left out".
    """

    counts: Counter[str] = field(default_factory=Counter)
    places: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unreadable: int = 0
    causes: list[str] = field(default_factory=list)
    """Why each of the first unreadable files could not be read, with its name."""

    def add(self, kind: str, file: str, line: int | None = None) -> None:
        """Count one fault of this kind, and record its file and line if it is among the first."""
        self.counts[kind] += 1
        if len(self.places[kind]) < _PLACES_SHOWN:
            self.places[kind].append(f"{file}, line {line}" if line else file)

    def refuse(self, error: BadFileError) -> None:
        """Count a file that could not be read, and record the error if it is among the first."""
        if (cause := printable(str(error))) not in self.causes[-1:]:
            self.unreadable += 1
            self.causes = [*self.causes, cause][:_CAUSES_SHOWN]

    @contextmanager
    def failing_alone(self, name: str) -> Iterator[None]:
        """Count the file `name` as unreadable if the `with` block fails, and go on after it."""
        try:
            with as_damage(name):
                yield
        except BadFileError as error:
            self.refuse(error)

    def include(self, other: "FaultTally") -> None:
        """Add another tally's counts and places to this one."""
        self.counts += other.counts
        self.unreadable += other.unreadable
        self.causes = (self.causes + other.causes)[:_CAUSES_SHOWN]
        for kind, places in other.places.items():
            self.places[kind] = (self.places[kind] + places)[:_PLACES_SHOWN]

    def nothing_read(self, files: Sequence[str], notes: Sequence[str]) -> BadFileError:
        """Make the error for `files` that gave no text, from the `notes` that say why."""
        if len(files) == len(notes) == self.unreadable:
            return BadFileError(" ".join(self.causes[:_PLACES_SHOWN]))
        named = ", ".join(files[:3]) + ", …" * (len(files) > 3)
        return BadFileError(" ".join([f"{named}: found no text.", *notes[:_PLACES_SHOWN]]))

    def notes(self) -> list[str]:
        """Return a note for each unreadable file, and one for each other kind with its count."""
        notes = [f"Left out: {cause}" for cause in self.causes]
        if more := self.unreadable - len(self.causes):
            notes.append(f"More files that could not be read, left out: {more:,}.")
        for kind, places in self.places.items():
            shown = "; ".join(places) + "; …" * (self.counts[kind] > len(places))
            notes.append(f"{kind}: {self.counts[kind]:,} ({shown}).")
        return notes


@contextmanager
def as_damage(name: str) -> Iterator[None]:
    """Turn whatever a library raises about the file `name` in the `with` block into `BadFileError`.

    Cancellation, a library that is not installed, and the system's own errors, such as a full disk,
    are no fault of the file, and pass through.
    """
    try:
        yield
    except (PolysemeError, ImportError):
        raise
    except MemoryError:
        raise BadFileError(f"{name}: too little memory to read it. Give it in parts.") from None
    except Exception as error:
        if getattr(error, "errno", 0) in _SYSTEM_ERRORS:
            raise
        cause = str(error)[:_LONGEST_CAUSE] or type(error).__name__
        raise BadFileError(f"{name}: truncated or damaged ({cause}).") from None
