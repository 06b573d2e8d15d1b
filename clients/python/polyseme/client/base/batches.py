"""Any number of items, sent in as many requests as they need."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from google.protobuf.message import Message

from polyseme.arguments import items_of, wrong_type
from polyseme.client.base.connection import Connection
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.settings import MAX_BATCH, MAX_REQUEST_BYTES

R = TypeVar("R")

_CHARACTERS_AT_ONCE = MAX_REQUEST_BYTES // 8  # JSON may write one as six bytes.
_LONGEST_ITEM_BYTES = MAX_REQUEST_BYTES - 4096  # The rest is for the request's other fields.


class Batches(Connection):
    def _batch(
        self, request: type[Message], items: Iterable[Any], size: int = MAX_BATCH, **values: Any
    ) -> Results[Any]:
        """`items` go into the request's first field. Each is a string, or a dict of strings."""
        field = request.DESCRIPTOR.fields[0]
        batch = Batch(field.name, items, has_parts=field.message_type is not None)
        if "allow_job" in request.DESCRIPTOR.fields_by_name:
            values["allow_job"] = True
        responses = (
            self._call(request, **{field.name: part}, **values) for part in parts(batch, size)
        )
        return batch.in_order(one for response in responses for one in self._results(response))

    def _results(self, response: Any) -> Iterable[Any]:
        if getattr(response, "job_request", None) is None or not response.HasField("job_request"):
            return map(to_result, response.results)
        outcome = self.wait(to_result(self._send(response.job_request))).geometry
        return [one for results in vars(outcome).values() for one in results]

    def _all_pages(self, request: type[Message], field: str, **values: Any) -> Results[Any]:
        """The results in that field of every page."""
        pages = [self._call(request, **values)]
        while token := pages[-1].next_page_token:
            pages.append(self._call(request, page_token=token, **values))
        return Results(to_result(found) for page in pages for found in getattr(page, field))


class Batch:
    """A caller's items, of which one that no request can carry, such as a NaN, fails alone.

    Such an item is sent as an empty one. A service answers that with one `Failure` that has no
    word, however many results other items get, and so marks the place for the item's own.
    """

    def __init__(self, field: str, items: Iterable[Any], has_parts: bool = False) -> None:
        self._field, self._items, self._has_parts = field, items_of(field, items), has_parts
        self._failures: deque[Failure | None] = deque()
        """For each item that was sent without a word, its failure; None if it was given so."""

    def __iter__(self) -> Iterator[Any]:
        for item in self._items:
            texts = list(item.values()) if self._has_parts else [item]
            if unfit := [text for text in texts if not _is_sendable(text)]:
                limit = f"valid Unicode, of under {MAX_REQUEST_BYTES >> 20} MiB"
                expected = limit if isinstance(unfit[0], str) else "a string"
                error = wrong_type(f"Each of {self._field}", expected, unfit[0])
                self._failures.append(Failure(str(texts[0]), error))
                yield {} if self._has_parts else ""
                continue
            if not texts[0]:
                self._failures.append(None)
            yield item

    def in_order(self, results: Iterable[R]) -> Results[R | Failure]:
        """The results of sending these items, with the failure of each unfit one in its place."""
        return Results(
            self._failures.popleft() or result
            if isinstance(result, Failure) and not result.word
            else result
            for result in results
        )


def _is_sendable(text: object) -> bool:
    with suppress(UnicodeError):
        text = text.decode() if isinstance(text, bytes) else text
        return isinstance(text, str) and len(text.encode()) <= _LONGEST_ITEM_BYTES
    return False


def parts(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    """At least one, each of which fits a request."""
    part: list[Any] = []
    length = 0
    for item in items:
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
