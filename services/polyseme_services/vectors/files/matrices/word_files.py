"""Reading the file that lists the words of a matrix: lines, a table, JSON or a .npy array."""

import json
import re
from pathlib import PurePath
from typing import Any

from numpy.lib.format import MAGIC_PREFIX

from polyseme.errors import BadFileError
from polyseme.garbage import collection_paused
from polyseme.tables.delimited import MAX_TABLE_BYTES, SEPARATORS, decode_lines
from polyseme.tables.workbooks import ZIP_SIGNATURE, workbook_as_tsv
from polyseme_services.runtime.store.array_files import open_arrays
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.vectors.files.matrices.matching import WordFile, Words
from polyseme_services.vectors.files.matrices.word_lines import read_word_lines
from polyseme_services.vectors.files.unread_formats import refuse_pickle

_MAX_LINES = 10_000_000


@collection_paused()
def read_word_file(source: Source, column: str = "", progress: Progress = silent) -> WordFile:
    """Read a file of words, which may be compressed, keeping their order and every repeat.

    Args:
        source: One word a line, a table, a JSON list or vocabulary, or a .npy array of strings.
        column: The heading or the number, from 1, of a table's words, or "" to find them.

    Raises:
        BadFileError: The file cannot be read, or the column of its words or their order is unclear.
    """
    with source.open(progress) as stream:
        if stream.peek().startswith(MAGIC_PREFIX):
            with open_arrays(source, stream, progress) as [array]:
                return WordFile(source.name, [Words.of(array.items())])
        data = stream.read(MAX_TABLE_BYTES + 1)
    refuse_pickle(source, data)
    if max(map(data.count, (b"\n", b"\r"))) > _MAX_LINES:
        raise BadFileError(f"{source.name} has over {_MAX_LINES:,} lines. Import fewer words.")
    suffixes = PurePath(source.name.lower()).suffixes[-2:]
    if data.startswith(ZIP_SIGNATURE):
        lines = decode_lines(workbook_as_tsv(data, source.name), source.name)
        return read_word_lines(source.name, lines, "\t", column, progress)
    lines = decode_lines(data, source.name)
    if (parsed := _parse_json(source.name, lines, ".json" in suffixes)) is not None:
        return _from_json(source.name, parsed)
    return read_word_lines(source.name, lines, SEPARATORS * (".csv" in suffixes), column, progress)


def _parse_json(name: str, lines: list[str], is_named_json: bool) -> Any:
    """Return the value of a file that is JSON, or None for a list, even one that starts "[PAD]"."""
    if not (is_named_json or lines[0].startswith(("[", "{"))):
        return None
    try:
        return json.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        if is_named_json:
            raise BadFileError(f"{name} is not whole JSON ({error}).") from None
        return None


def _from_json(name: str, value: Any) -> WordFile:
    """Take the words of a list, of a mapping between words and rows, or of a tokenizer.json.

    An object may also have a list of `words`, and beside it a list of their `counts`.
    """
    counts = None
    match value:
        case {"words": list(words)}:
            value, counts = words, value.get("counts")
        case {"model": {"vocab": dict(vocab) | list(vocab)}}:
            value = _tokenizer_rows(vocab, value.get("added_tokens"))
    if isinstance(value, list) and all(type(word) in (str, int) for word in value):
        return WordFile(name, [Words.of(value, counts if isinstance(counts, list) else None)])
    rows = value if isinstance(value, dict) else {"": None}
    if all(re.fullmatch(r"\d{1,12}", key) and type(word) is str for key, word in rows.items()):
        by_row = {int(key): word for key, word in rows.items()}
    else:
        by_row = {row: word for word, row in rows.items() if type(row) is int}
    # Keras numbers the words from 1, and keeps row 0 for padding.
    first = 0 if 0 in by_row else 1
    if set(by_row) != set(range(first, first + len(rows))):
        raise BadFileError(
            f"{name} must be a list of words, or give each word the number of its row: each of "
            f"0 to {len(rows) - 1:,} once."
        )
    advice = "It numbers its words from 1, so row 0 counts as an empty word." if first else ""
    listed = Words.of(by_row.get(row, "") for row in range(first + len(rows)))
    return WordFile(name, [listed], advice)


def _tokenizer_rows(vocab: Any, added: Any) -> Any:
    """Map each token of a Hugging Face tokenizer to its row, or return None if it is malformed."""
    try:
        rows = vocab if isinstance(vocab, dict) else {one[0]: n for n, one in enumerate(vocab)}
        return {str(word): row for word, row in rows.items()} | {
            str(token["content"]): token["id"] for token in added or ()
        }
    except (TypeError, LookupError):
        return None
