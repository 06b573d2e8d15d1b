"""Results as tables for people, or as JSON lines for programs."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from polyseme.cli.layouts import named, print_tables
from polyseme.errors import PolysemeError, printable
from polyseme.results.base import Failure


def print_results(results: Sequence[Any], as_json: bool) -> None:
    if as_json:
        for result in results:
            print(json.dumps(_as_object(result)))
    elif not results:
        print("Nothing found.", file=sys.stderr)
    else:
        print_tables([result for result in results if not isinstance(result, Failure)])
        sys.stdout.flush()
        for result in results:
            if isinstance(result, Failure):
                point = "" if result.index is None else f"Point {result.index}: "
                print_error(PolysemeError(f"{point}{result.error}"), as_json=False)
    sys.stdout.flush()


def print_error(error: PolysemeError, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_error(error)))
    print(f"polyseme: {printable(str(error))}", file=sys.stderr)


def _as_object(result: Any) -> dict[str, Any]:
    if isinstance(result, Failure):
        return named({"word": result.word, "index": result.index, **_error(result.error)})
    return named(asdict(result))


def _error(error: PolysemeError) -> dict[str, str]:
    return {"error": str(error), "reason": error.codes.reason}
