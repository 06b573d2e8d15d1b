"""Words and text from the arguments, from files, or from standard input."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from polyseme.errors import BadFileError, InvalidArgumentError
from polyseme.files import as_bad_file


def given_values(given: Namespace, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(given, key) for key in keys}


def given_words(given: Namespace) -> list[str]:
    if not (words := [*given.word, *read_lines(given.words)]):
        raise InvalidArgumentError("Give at least one word, or a file of words with --words.")
    return words


def given_sentences(given: Namespace) -> list[str]:
    """A blank line among a file's sentences stays, so that answers and lines correspond."""
    lines = read_text(given.sentences).rstrip().replace("\r\n", "\n") if given.sentences else ""
    if given.sentences and not lines:
        raise BadFileError(f"{given.sentences} is empty. Put one sentence on each line.")
    if not (sentences := [*given.sentence, *(re.split("[\r\n]", lines) if lines else ())]):
        raise InvalidArgumentError(
            "Give a word, and then each sentence in quotes or a file with --sentences. "
            "For all of a text's words, run: polyseme disambiguate --text TEXT"
        )
    return sentences


def read_lines(path: str | None) -> list[str]:
    return [line.strip() for line in read_text(path).splitlines() if line.strip()] if path else []


def read_text(path: str) -> str:
    with as_bad_file(path):
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFileError(f"{path}, line {line}: not UTF-8. Save it as UTF-8.") from None
