"""A way round a race in Python before 3.11.8, which threads can meet when they open NumPy files.

NumPy reads an array's header with `ast.parse`, and those releases keep one recursion depth for the
parses of all threads. If a garbage collection lets a second thread parse meanwhile, the first fails
with a SystemError (https://github.com/python/cpython/issues/106905). Debian 12 has such a release.
"""

import ast
import sys
from functools import wraps
from threading import RLock
from typing import Any

from polyseme.per_process import PerProcess


def lock_parser() -> None:
    """Make threads take turns in `ast.parse`, if this release of Python has the race."""
    if sys.version_info[:3] >= (3, 11, 8):
        return
    unlocked, lock = ast.parse, PerProcess(RLock)

    @wraps(unlocked)
    def parse(*arguments: Any, **keywords: Any) -> Any:
        """Parse as `ast.parse` does, once no other thread is parsing."""
        with lock.get():
            return unlocked(*arguments, **keywords)

    ast.parse = parse
