"""The `polyseme` command."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from polyseme.cli.arguments import build_parser
from polyseme.cli.output import print_error, print_results
from polyseme.cli.serve import serve
from polyseme.client import Client
from polyseme.errors import CODES, JobCancelledError, PolysemeError
from polyseme.results.base import Failure


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments.command == "serve":
            serve(arguments)
            return 0
        with Client(arguments.url) as client:
            results = arguments.run(client, arguments)
        print_results(results, arguments.json)
        return int(any(isinstance(result, Failure) for result in results))
    except PolysemeError as error:
        print_error(error, arguments.json)
        return error.codes.exit_code
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second one need not wait for the job.
        print_error(JobCancelledError("Cancelled."), arguments.json)
        return CODES[JobCancelledError].exit_code
    except BrokenPipeError:  # As in `polyseme ... | head`. Python would report it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
