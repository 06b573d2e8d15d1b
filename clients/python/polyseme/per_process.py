"""Keeping an object apart from the copy that a forked child inherits."""

import os
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """An object that `create` makes anew in each process, such as a connection or a thread pool.

    A forked child has none of its parent's threads, and on its parent's connection it could get the
    parent's answers. A pickle holds only `create`.
    """

    def __init__(self, create: Callable[[], T]) -> None:
        self._create = create
        # A child keeps its parent's entry, since collecting it could close the parent's sockets.
        self._by_process = {os.getpid(): create()}

    def get(self) -> T:
        """Return this process's own object, and create it if this is a new child."""
        if (process := os.getpid()) not in self._by_process:
            self._by_process[process] = self._create()
        return self._by_process[process]

    def __reduce__(self) -> tuple[Any, ...]:
        return PerProcess, (self._create,)
