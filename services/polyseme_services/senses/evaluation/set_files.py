"""Reading the files of the public sets, with errors that name the file."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any
from xml.etree import ElementTree

from polyseme.errors import BadFileError
from polyseme.tables.delimited import decode_lines
from polyseme.tables.reader import TableKind, read_table
from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.tables import table_bytes

_FORMAT_ERRORS = (LookupError, ValueError, OverflowError, TypeError, AttributeError, RecursionError)


def lines_of(source: Source) -> list[str]:
    """Return the lines of a text file that are not blank."""
    return [line for line in decode_lines(table_bytes(source), source.name) if line.strip()]


def records_of(source: Source, *columns: str) -> list[list[str]]:
    """Return the cells in some `columns` of each row of a table that has headings."""
    table = read_table(table_bytes(source), source.name, TableKind(set(columns).issubset))
    if not set(columns).issubset(table.headings):
        raise BadFileError(f"{source.name} needs the columns {', '.join(columns)}.")
    places = list(map(table.headings.index, columns))
    return [list(map(row.cell, places)) for row in table.rows]


def json_of(source: Source) -> Any:
    """Return the value in a JSON file. Call it within `reading`."""
    return json.loads("\n".join(lines_of(source)))


def xml_of(source: Source) -> ElementTree.Element:
    """Return the root of an XML file."""
    with source.open() as stream:
        try:
            return ElementTree.parse(stream).getroot()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise BadFileError(f"{source.name} is not XML: {error}.") from None


def pairs_of(sources: Sequence[Source], ending: str, other: str) -> list[tuple[Source, Source]]:
    """Pair each file whose name has the `ending` with the one that has the `other` in its place.

    Raises:
        BadFileError: A file of either kind lacks its partner.
    """
    by_name = {source.name: source for source in sources}
    for name in by_name:
        for own, wanted in ((ending, other), (other, ending)):
            if name.endswith(own) and (partner := name.removesuffix(own) + wanted) not in by_name:
                raise BadFileError(f"{name} needs {PurePath(partner).name} beside it.")
    names = sorted(name for name in by_name if name.endswith(ending))
    return [(by_name[name], by_name[name.removesuffix(ending) + other]) for name in names]


@contextmanager
def reading(title: str, *sources: Source) -> Iterator[None]:
    """Turn what goes wrong while some files of the set `title` are taken apart into one error."""
    try:
        yield
    except BadFileError:
        raise
    except _FORMAT_ERRORS as error:
        names = " or ".join(source.name for source in sources)
        why = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise BadFileError(f"{names} is not in the format of {title}: {why}.") from None


def require_items(items: Sequence[object], source: Source) -> None:
    """Refuse a file in which nothing was found to score."""
    if not items:
        raise BadFileError(f"{source.name} has nothing to score.")
