"""Any number of items, sent in as many requests as they need."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from google.protobuf.message import Message

from polyseme.client.connection import Connection
from polyseme.messages import to_result
from polyseme.results.failure import Failure
from polyseme.results.tables import Results
from polyseme.settings import MAX_BATCH, MAX_REQUEST_BYTES

R = TypeVar("R")

_CHARACTERS_AT_ONCE = MAX_REQUEST_BYTES // 8  # JSON may write one as six bytes.


class Batches(Connection):
    def _batch(
        self, request: type[Message], items: Iterable[Any], size: int = MAX_BATCH, **values: Any
    ) -> Results[Any]:
        """`items` go into the request's first field."""
        field = request.DESCRIPTOR.fields[0].name
        return Results(
            to_result(result)
            for part in parts(items, size)
            for result in self._call(request, **{field: part}, **values).results
        )

    def _all_pages(self, request: type[Message], field: str, **values: Any) -> Results[Any]:
        """The results in that field of every page."""
        pages = [self._call(request, **values)]
        while token := pages[-1].next_page_token:
            pages.append(self._call(request, page_token=token, **values))
        return Results(to_result(found) for page in pages for found in getattr(page, field))


def parts(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    """At least one, each of which fits a request."""
    part: list[Any] = []
    length = 0
    for item in [items] if isinstance(items, str) else items:
        length += len(str(item))
        if len(part) == size or (part and length > _CHARACTERS_AT_ONCE):
            yield part
            part, length = [], len(str(item))
        part.append(item)
    yield part


def only(results: list[R | Failure]) -> R:
    [result] = results
    if isinstance(result, Failure):
        raise result.error
    return result
