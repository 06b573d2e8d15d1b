"""Results as tables for people, or as JSON lines for programs."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from polyseme.cli.tables import print_tables
from polyseme.errors import PolysemeError, printable
from polyseme.results import Failure


def print_results(results: Sequence[Any], as_json: bool) -> None:
    if as_json:
        for result in results:
            failed = isinstance(result, Failure)
            print(
                json.dumps(
                    {"word": result.word, **_error(result.error)} if failed else asdict(result)
                )
            )
    elif not results:
        print("Nothing found.", file=sys.stderr)
    else:
        print_tables([result for result in results if not isinstance(result, Failure)])
        sys.stdout.flush()
        for result in results:
            if isinstance(result, Failure):
                print_error(result.error, as_json=False)
    sys.stdout.flush()


def print_error(error: PolysemeError, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_error(error)))
    print(f"polyseme: {printable(str(error))}", file=sys.stderr)


def _error(error: PolysemeError) -> dict[str, str]:
    return {"error": str(error), "reason": error.codes.reason}
