"""Sending any number of items, in as many requests as they need."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

from google.protobuf.message import Message

from polyseme.arguments import items_of, wrong_type
from polyseme.client.base.connection import Connection
from polyseme.errors import InvalidArgumentError
from polyseme.messages import to_result
from polyseme.results.base import Failure, Results
from polyseme.settings import MAX_BATCH, MAX_REQUEST_BYTES

R = TypeVar("R")

_CHARACTERS_AT_ONCE = MAX_REQUEST_BYTES // 8  # JSON may write one as six bytes.
_LONGEST_ITEM_BYTES = MAX_REQUEST_BYTES - 4096  # The rest is for the request's other fields.


class BatchConnection(Connection):
    """A connection that can split a caller's items between several requests."""

    def _batch(
        self, request: type[Message], items: Iterable[Any], size: int = MAX_BATCH, **values: Any
    ) -> Results[Any]:
        """Send `items` in requests of up to `size` items each, and return all their results.

        The items go into the request's first field, and `values` into its other fields. Each item
        is a string, or a dict of strings. Where the request has `allow_job`, the service may answer
        with a `job_request`. That job is then started and waited for, and its results are returned
        in the same way.
        """
        field = request.DESCRIPTOR.fields[0]
        batch = Batch(field.name, items, are_dicts=field.message_type is not None)
        if allow_job := "allow_job" in request.DESCRIPTOR.fields_by_name:
            values["allow_job"] = True
        results: list[Any] = []
        for part in request_parts(batch, size):
            response = self._call(request, **{field.name: part}, **values)
            if allow_job and response.HasField("job_request"):
                outcome = self._outcome(to_result(self._send(response.job_request)))
                results += chain(*vars(outcome).values())  # Only one of its lists is filled.
            elif any(value for name, value in values.items() if name.endswith("_values")):
                # Over gRPC, such a gateway drops the lists, and answers for the defaults instead.
                raise InvalidArgumentError("The gateway is older than this client. Upgrade it.")
            else:
                results += map(to_result, response.results)
        return batch.in_order(results)


class Batch:
    """A caller's items, of which one that no request can carry, such as a NaN, fails alone.

    Such an item is sent as an empty one. A service answers that with one `Failure` that has no
    word, however many results other items get, and so marks the place for the item's own failure.
    """

    def __init__(self, field: str, items: Iterable[Any], are_dicts: bool = False) -> None:
        """Wrap the `items` of the argument `field`, which are strings or else dicts of strings."""
        self._field, self._items, self._are_dicts = field, items_of(field, items), are_dicts
        self._failures: deque[Failure | None] = deque()
        """For each item that was sent without a word, its failure; None if it was given so."""

    def __iter__(self) -> Iterator[Any]:
        """Yield the items to send. One that cannot be sent is noted, and yielded as empty."""
        for item in self._items:
            texts = [item[key] for key in item if key != "start"] if self._are_dicts else [item]
            if unfit := [text for text in texts if not _is_sendable(text)]:
                limit = f"valid Unicode, of under {MAX_REQUEST_BYTES >> 20} MiB"
                expected = limit if isinstance(unfit[0], str) else "a string"
                error = wrong_type(f"Each of `{self._field}`", expected, unfit[0])
                self._failures.append(Failure(str(texts[0]), error))
                yield {} if self._are_dicts else ""
                continue
            if not texts[0]:
                self._failures.append(None)
            yield item

    def in_order(self, results: Iterable[R]) -> Results[R | Failure]:
        """Return the service's results, with the true failure of each item that was not sendable.

        Such an item was sent as an empty one, so its place holds a `Failure` that has no word.
        """
        return Results(
            self._failures.popleft() or result
            if isinstance(result, Failure) and not result.word
            else result
            for result in results
        )


def _is_sendable(text: object) -> bool:
    """Tell whether a value is valid Unicode text, or its UTF-8 bytes, and fits in one request."""
    with suppress(UnicodeError):
        text = text.decode() if isinstance(text, bytes) else text
        return isinstance(text, str) and len(text.encode()) <= _LONGEST_ITEM_BYTES
    return False


def request_parts(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    """Split items into lists of up to `size`, each with few enough characters for one request.

    Without any items it yields one empty list, so that the service still checks the request.
    """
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
    """Return the result of a batch of one item, or raise its error if the item failed."""
    [result] = results
    if isinstance(result, Failure):
        raise result.error
    return result
