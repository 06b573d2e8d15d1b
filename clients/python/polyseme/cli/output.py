"""Printing results and errors: as tables for people, or as JSON lines for programs."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polyseme import Clustering, Failure, PolysemeError
from polyseme.cli.layouts import as_row, print_tables
from polyseme.errors import printable

Output = Sequence[Any]
"""What a command returns to be printed: results of one kind (dataclasses or dicts), a `Failure`
for each item that failed, and a string for each notice."""

_QUOTATION_OR_PARAMETER = re.compile(r'\B".*?"(?![^\s.,;:?)])|`(\w+)(?:\[\d+\])?(?:=([^`]+))?`')
"""Matches a user's text in quotation marks, or else `keyword` or `keyword=value` in backticks."""


@dataclass(frozen=True)
class Printer:
    """Prints the outcome of one command, with messages that use that command's own flags.

    Attributes:
        as_json: Whether to print JSON lines instead of tables.
        names: The flag or argument's name that stands for each Python keyword in this command.
    """

    as_json: bool
    names: Mapping[str, str]

    def print_results(self, results: Output) -> None:
        """Print what a command returned. A string among the results is a notice for standard error.

        In a table, failed items are left out, and their errors follow on standard error.
        """
        found = [result for result in results if not isinstance(result, Failure | str)]
        for result in results:
            if isinstance(result, str):
                print_notice(self.reword(result))
            elif self.as_json:
                self._print_json(result)
        if not self.as_json:
            if not results:
                print("Nothing found.", file=sys.stderr)
            print_tables(found)
            if notes := dict.fromkeys(note for result in found for note in _notes(result)):
                print("", *map(printable, map(self.reword, notes)), sep="\n")
            sys.stdout.flush()
            for failure in (result for result in results if isinstance(result, Failure)):
                point = "" if failure.index is None else f"Point {failure.index}: "
                print_notice(point + self.reword(str(failure.error)))
        sys.stdout.flush()

    def print_error(self, error: PolysemeError) -> int:
        """Print the error that ended a command, also as JSON if asked, and return its exit code."""
        if self.as_json:
            print(json.dumps({"error": self.reword(str(error)), "reason": error.codes.reason}))
        print_notice(self.reword(str(error)))
        return error.codes.exit_code

    def reword(self, message: str) -> str:
        """Replace each Python keyword that a message has in backticks by the command's own name.

        So `sample` becomes --sample, `preset="thesis"` becomes --preset thesis, and `replace=True`
        becomes --replace. A request's name for a list, such as `algorithms` or `n_values`, counts
        as the keyword `algorithm` or `n`. A keyword with a value that this command lacks is another
        command's flag. Other text in backticks stays as it is, and so does everything within
        quotation marks, which is the user's own text.
        """

        def rename(match: re.Match[str]) -> str:
            keyword, value = (match[1] or "").removesuffix("_values"), match[2] or "True"
            forms = (keyword, f"{keyword}s", keyword.removesuffix("s"))
            elsewhere = "--" + keyword.replace("_", "-") if match[2] else None
            name = next(filter(None, map(self.names.get, forms)), elsewhere)
            if name is None:
                return match[0]
            with_value = f"{name} " + value.strip("\"'")
            return {"True": name, "False": f"no {name}"}.get(value, with_value)

        return _QUOTATION_OR_PARAMETER.sub(rename, message) if "`" in message else message

    def _print_json(self, result: Any) -> None:
        """Print a result as one line of JSON, or a clustering as one line for each of its words."""
        if isinstance(result, Clustering):
            print(printable(result.summary()), file=sys.stderr)
            return self.print_results(result.members)
        if isinstance(result, Failure):
            error = {"error": str(result.error), "reason": result.error.codes.reason}
            result = {"word": result.word, "index": result.index, **error}
        fields = as_row(result)
        for key in fields.keys() & {"error", "note"}:
            fields[key] = self.reword(fields[key])
        if "notes" in fields:
            fields["notes"] = list(map(self.reword, fields["notes"]))
        return print(json.dumps(fields))


def saved_file(path: Path, format: str = "") -> dict[str, Any]:
    """Describe a file that a command has saved. Its format is by default its name's ending."""
    return {"path": str(path), "format": format or path.suffix[1:], "bytes": path.stat().st_size}


def print_notice(message: str) -> None:
    """Print a message on standard error, with its control characters escaped."""
    print(f"polyseme: {printable(message)}", file=sys.stderr)


def _notes(result: Any) -> list[str]:
    """List a result's notes. Those of a model or a corpus start with its name."""
    if getattr(result, "note", ""):
        return [result.note]
    return [f"{result.name}: {note}" for note in getattr(result, "notes", ())]
