"""The client for asyncio, whose methods are made from those of `Client`."""

import inspect
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Self

from polyseme.client import Client
from polyseme.per_process import PerProcess
from polyseme.progress import ABANDONED

if TYPE_CHECKING:
    # `make stubs` writes this class, which tells type checkers of the methods added below.
    from polyseme.v1.coroutines import Coroutines
else:
    Coroutines = object

_MOST_CALLS_AT_ONCE = 64


class AsyncClient(Coroutines):
    """A client for asyncio, which has every method of `Client` as a coroutine.

    The methods take the same arguments, and give the same results and errors. Up to 64 run at once,
    in threads off the event loop. Cancelling a coroutine cancels the job that it waits for.

    Examples:
        >>> import asyncio
        >>> async def main():
        ...     async with AsyncClient() as client:
        ...         return await asyncio.gather(client.senses("bank"), client.senses("bass"))
        >>> [found.ambiguous for found in asyncio.run(main())]
        [True, True]
    """

    def __init__(self, url: str | None = None, **options: Any) -> None:
        """Create a client of the gateway at `url` or, without a URL, of services in this process.

        Args:
            url: The gateway's address, as `Client` takes it. The default is POLYSEME_URL.
            **options: `api_key`, `ca_file`, `timeout`, `retry_seconds` and `progress`, as `Client`
                takes them.
        """
        self._client = Client(url, **options)
        self._threads = PerProcess(partial(ThreadPoolExecutor, _MOST_CALLS_AT_ONCE))

    async def close(self) -> None:
        """Wait for the calls that are under way, and then close the connection."""
        import asyncio

        await asyncio.to_thread(self._threads.get().shutdown)
        self._client.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _as_coroutine(method: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a method of `Client` into one of `AsyncClient`, which runs it in a thread.

    When the coroutine ends or is cancelled, the thread's `ABANDONED` event is set, so that work
    which is still going on stops at its next check.
    """

    @wraps(method)
    async def call(self: AsyncClient, /, *args: Any, **kwargs: Any) -> Any:
        import asyncio  # At the top, it would delay the start of programs that have no use for it.

        abandoned, context = threading.Event(), copy_context()
        context.run(ABANDONED.set, abandoned)
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._threads.get(), lambda: context.run(method, self._client, *args, **kwargs)
            )
        finally:
            abandoned.set()

    return call


for _name, _method in inspect.getmembers(Client, inspect.isfunction):
    if not _name.startswith("_") and _name != "close":
        setattr(AsyncClient, _name, _as_coroutine(_method))
