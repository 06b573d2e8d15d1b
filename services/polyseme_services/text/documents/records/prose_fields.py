"""Finding the field of a table's or a JSON file's records that holds their prose."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from polyseme.errors import BadFileError, quoted
from polyseme.garbage import collection_paused
from polyseme.tables.cells import is_missing

_USUAL_FIELD = "text"

_FEWEST_WORDS = 4
"""The cells of a column of prose have at least this many words on average."""
_DOCUMENT_WORDS = 30
"""A JSON object with only one string of prose is a document if that has this many words."""
_DOMINANCE = 4
"""Of several columns of prose, one is obvious if it has this many times the words of any other."""
_CHARACTERS_SAMPLED = 1_000
_FIELDS_SHOWN = 20
_LONGEST_PATH = 500
"""A field's name keeps this much of the keys above it, which each key below would copy."""
# A run of letters before a space or a stop, or two letters of a script that has no spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|[^\s\d!-@\[-`{-~](?=[.,;:!?)\"']*(?:\s|$))")

Record = tuple[int, dict[str, Any]]
"""The line on which a record starts, and its fields. A broken record has none."""


def strings_in(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Yield each string within a value, with the name of its field, such as "review.body".

    The items of a list have the list's name. So have entries whose keys are numbers, as pandas
    writes a column.
    """
    if isinstance(value, str):
        yield path, "" if is_missing(value.strip()) else value
    elif isinstance(value, bytes):
        yield path, value.decode(errors="replace")
    elif isinstance(value, dict):
        for key, item in value.items():
            above = path[-_LONGEST_PATH:]
            name = above if key.isdigit() else f"{above}.{key}"
            yield from strings_in(item, name if path else key)
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item, path[-_LONGEST_PATH:])


def named_field(names: Collection[str], wanted: str) -> str:
    """Find the field `wanted`, or "text", among `names`: as written, in any case, or else ""."""
    wanted = wanted or _USUAL_FIELD
    alike = (name for name in names if name.lower() == wanted.lower())
    return wanted if wanted in names else next(alike, "")


def is_prose(cells: Collection[str]) -> bool:
    """Tell whether a column's filled cells are as long as sentences, unlike names and codes."""
    return sum(map(_count_words, cells)) >= _FEWEST_WORDS * len(cells) > 0


def is_document(fields: dict[str, Any]) -> bool:
    """Tell a JSON object that holds a text from one that holds settings, or describes data."""
    prose = (text for _, text in strings_in(fields) if is_prose([text]))
    words = list(map(_count_words, islice(prose, 2)))
    return bool(named_field(fields, "")) or len(words) > 1 or sum(words) >= _DOCUMENT_WORDS


def has_own_text(fields: dict[str, Any]) -> bool:
    """Tell whether a JSON object has arrays of objects, and beside them a text that matters too."""
    lists = {key: value for key, value in fields.items() if isinstance(value, list)}
    arrays = {key for key, items in lists.items() if items and isinstance(items[0], dict)}
    own = {key: value for key, value in fields.items() if key not in arrays}
    matters = named_field(own, "") or _DOMINANCE * _prose_length(own) > _prose_length(fields)
    return bool(arrays and matters)


@collection_paused()
def choose_fields(records: Iterable[Record], wanted: str, file: str) -> tuple[list[str], bool]:
    """Choose the fields to read from a file's first records: `wanted`, "text", or their prose.

    `wanted` is a field's name, or several with commas between, or empty.

    Returns:
        The fields' names, and whether the user should be told of the choice.

    Raises:
        BadFileError: They lack the field `wanted`, or have no field of prose, or several.
    """
    columns: dict[str, list[str]] = defaultdict(list)
    for _, fields in records:
        for name, text in strings_in(fields):
            columns[name] += [text] * bool(text)
    sizes = {name: sum(map(len, cells)) for name, cells in columns.items() if is_prose(cells)}
    for names in ([wanted], [name.strip() for name in wanted.split(",")]):
        if all(found := [named_field(columns, name) for name in names]):
            # A field "text" may hold only labels, while another has the prose.
            return list(dict.fromkeys(found)), bool(sizes and not wanted and found[0] not in sizes)
    largest = max(sizes.values(), default=0)
    rivals = [name for name in sizes if _DOMINANCE * sizes[name] > largest]
    if len(rivals) == 1 and not wanted:
        return rivals, True
    if not columns:
        raise BadFileError(f"{file} holds no records with text.")
    if wanted or not rivals:
        lack = f"no text in a field {quoted(wanted)}" if wanted else "no field of prose"
        problem, names = f"{lack}. Its fields are", list(columns)
    else:
        problem, names = "several fields of prose:", rivals
    listed = ", ".join(map(quoted, names[:_FIELDS_SHOWN]))
    remedy = "Name one with `text_field`, or several with commas between"
    raise BadFileError(f"{file} has {problem} {listed}. {remedy}.")


def _prose_length(value: Any) -> int:
    """Count the characters of those strings within a value that are as long as sentences."""
    return sum(len(text) for _, text in strings_in(value) if is_prose([text]))


def _count_words(text: str) -> int:
    """Count roughly the words at the start of a text, without its numbers."""
    return len(_WORD.findall(text, 0, _CHARACTERS_SAMPLED))
