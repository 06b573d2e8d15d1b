"""Passing uses through a transformer in blocks, while the caller works on the blocks around."""

from collections.abc import Iterable, Iterator
from contextvars import copy_context
from itertools import chain

import numpy as np

from polyseme_services.encoders.interface import Transformer
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.work import core_count, in_threads
from polyseme_services.senses.disambiguation.candidates import Found

_ENCODED_AT_ONCE = 800
"""The uses in a transformer's block. With fewer, its passes would hold more padding."""
_SCORED_AT_ONCE = 6_000


def encoded_blocks(
    found: Iterable[Found], transformer: Transformer | None
) -> Iterator[tuple[list[Found], Floats]]:
    """Yield the uses in blocks with their vectors, which are empty if there is no transformer.

    A transformer runs without Python's lock, so the next uses are found, and the last ones are
    scored, while it works. One core gains nothing by that, and takes large blocks instead.
    """
    if not transformer:
        return ((block, np.empty(0)) for block in _blocks(found, _SCORED_AT_ONCE))
    context = copy_context()  # It tells the transformer when the caller has left.

    def encoded(block: list[Found]) -> tuple[list[Found], Floats]:
        """Return a block with its vectors."""
        spans = [mention.in_sentence for _, mention in block]
        return block, context.run(transformer.encode_uses, spans)

    if core_count() == 1:
        return map(encoded, _blocks(found, _SCORED_AT_ONCE))
    blocks = _blocks(found, _ENCODED_AT_ONCE)
    if len(first := next(blocks, [])) < _ENCODED_AT_ONCE:
        return map(encoded, filter(None, [first]))
    return in_threads(encoded, chain([first], blocks), threads=1)


def _blocks(found: Iterable[Found], size: int) -> Iterator[list[Found]]:
    """Yield blocks of `size` uses, or a few more to keep a sentence's together, and the rest."""
    block: list[Found] = []
    for one in found:
        is_full = len(block) >= size
        if is_full and (len(block) >= 2 * size or _sentence(one) != _sentence(block[-1])):
            yield block
            block = []
        block.append(one)
    if block:
        yield block


def _sentence(found: Found) -> str:
    """Return the sentence that a use is in."""
    return found[1].in_sentence.text
