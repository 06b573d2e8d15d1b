"""What the handlers that take words have in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from polyseme.errors import InvalidArgumentError, PolysemeError
from polyseme.progress import check_abandoned
from polyseme.settings import MAX_BATCH, MODEL
from polyseme_services.geometry.sizes import checked_sizes
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.errors import error_message
from polyseme_services.runtime.store.shelves import Shelf
from polyseme_services.runtime.work import T
from polyseme_services.vectors.model import Model, loaded_model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH, SUGGESTION_BUDGET

MAX_CALL_NEIGHBOURS = 2_000
"""A wider neighbourhood needs a job, since a call shares its replica's memory with others."""

Fields = dict[str, Any]
"""The fields of a protobuf message, by name."""


def open_model(models: Shelf, name: str) -> Model:
    """Return the model of this name, or the default one for "", loading it if it is not cached."""
    name = name or MODEL
    return loaded_model(models.find(name), name)


def field_or_default(request: Any, field: str, default: T) -> T:
    """Return an optional field of a protobuf request, or `default` if the field is not set."""
    return getattr(request, field) if request.HasField(field) else default


def requested_size(
    request: Any, field: str, model: Model, default: int, least: int, excluded: int = 1
) -> int:
    """Return the number of neighbours that a request's `field` asks for, checked for range.

    It must be from `least` up to the model's number of words less `excluded`, the words that cannot
    be their own neighbours. If the field is not set, `default` is used, shrunk to fit a small
    model.
    """
    asked = [getattr(request, field)] if request.HasField(field) else []
    most, why = len(model) - excluded, f"the model has {len(model)} words"
    return checked_sizes(field, asked, default, least, most, why)[0]


def check_call_size(field: str, size: int, survey: str) -> None:
    """Raise `InvalidArgumentError` if a neighbourhood of `size` is too wide for a plain call.

    A call runs on a replica, whose memory other calls need. The message names the request's
    `field`, and `survey`, the RPC that does the same work as a job.
    """
    if size > MAX_CALL_NEIGHBOURS:
        raise InvalidArgumentError(
            f"{field} must be at most {MAX_CALL_NEIGHBOURS} here; got {size}. Call {survey}."
        )


def answer_each(words: Sequence[str], answer: Callable[[str, bool], Fields]) -> list[Fields]:
    """Return the fields that `answer` gives for each word, or the word with the `error` it raises.

    `answer` is also told whether to suggest spellings for an unknown word. That is slow, so it is
    done only for the first few.
    """
    if len(words) > MAX_BATCH:
        raise InvalidArgumentError(f"Give at most {MAX_BATCH} `words` at once; got {len(words)}.")
    results, failures = [], 0
    for word in words:
        try:
            results.append(answer(word, failures < SUGGESTION_BUDGET))
        except PolysemeError as error:
            results.append({"word": word[:MAX_WORD_LENGTH], "error": error_message(error)})
            failures += 1
    return results


def find_words(model: Model, words: Sequence[str]) -> tuple[list[Fields], Ints]:
    """Look up a batch of words in a model. An unknown word fails alone.

    Returns:
        The fields of one result for each word, in order: its `word`, spelt as in the model, and an
        `error` if it is unknown. Then the rows of the known words, in the same order.
    """
    rows: list[int] = []

    def find(word: str, suggest: bool) -> Fields:
        """Note a word's row, and return its spelling."""
        rows.append(model.vocabulary.find(word, suggest))
        return {"word": model.words[rows[-1]]}

    return answer_each(words, find), np.array(rows, np.intp)


def for_each_word(
    model: Model,
    words: Sequence[str],
    compute: Callable[[Ints], Iterable[T]],
    describe: Callable[[T], Fields],
) -> list[Fields]:
    """Return the fields of one result for each word, in order. A word that fails gets an `error`.

    Args:
        model: The model in which the words are looked up.
        words: The words as the caller typed them.
        compute: Takes the rows of all the known words at once, and gives one value for each.
        describe: Turns one such value into fields of the result, or raises `PolysemeError`.
    """
    results, rows = find_words(model, words)
    known = [result for result in results if "error" not in result]
    for result, value in zip(known, compute(rows), strict=True):
        check_abandoned()
        try:
            result.update(describe(value))
        except PolysemeError as error:
            result["error"] = error_message(error)
    return results
