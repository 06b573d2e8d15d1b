"""A glossary's row for one sense, and the version by which an import tells what was changed."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

_VERSION = re.compile("v([0-9a-f]{8})([0-9a-f]{8})([0-9a-f]{8})")


class Row(NamedTuple):
    """What a glossary says of a sense. A cell that it lacks is empty.

    Attributes:
        version: Checksums of the label, the definition and the examples as they were exported.
        place: Where the row is in its file, such as "line 7".
    """

    word: str
    id: str
    label: str
    definition: str | None
    examples: Sequence[str]
    version: str = ""
    place: str = ""

    def checksums(self) -> tuple[str, ...]:
        """Return checksums of the label, the definition and the examples, whatever their spaces."""
        cells = self.label, self.definition or "", " ".join(self.examples)
        return tuple(f"{zlib.crc32(' '.join(cell.split()).encode()):08x}" for cell in cells)

    def with_version(self) -> "Row":
        """Return the row as it is exported. The letter keeps a spreadsheet from seeing a number."""
        return self._replace(version="v" + "".join(self.checksums()))

    def exported_checksums(self) -> tuple[str, ...] | None:
        """Return the checksums in the row's version, or None if it has none."""
        return found.groups() if (found := _VERSION.fullmatch(self.version.lower())) else None
