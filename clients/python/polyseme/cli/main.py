"""The entry point of the `polyseme` command."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from polyseme import Failure, JobCancelledError, PolysemeError
from polyseme.cli.commands import build_app
from polyseme.cli.output import Printer, print_notice
from polyseme.cli.parsing import UsageError, parse


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, print its results or its error, and return the exit code.

    The code is 0 on success, 1 if some item of a batch failed, and 2 for a mistake in the
    arguments. An error of the SDK has the code that `polyseme.errors.CODES` gives it.

    Args:
        argv: The arguments after the program's name. By default they come from `sys.argv`.
    """
    atexit.register(gc.freeze)  # A last search for garbage would only delay the exit.
    tokens = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    printer = Printer(as_json=False, names={})
    try:
        run, names = parse(build_app(*tokens[:1]), tokens)
        printer = Printer(run.keywords.get("json", False), names)
        if (results := run()) is None:  # As from --help and serve, which print for themselves.
            return 0
        printer.print_results(results)
        return int(any(isinstance(result, Failure) for result in results))
    except UsageError as error:
        print_notice(f"{error} For help, add --help.")
        return 2
    except PolysemeError as error:
        return printer.print_error(error)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second one need not wait for the job.
        return printer.print_error(JobCancelledError("The command was cancelled."))
    except BrokenPipeError:  # As in `polyseme ... | head`. Python would report it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
