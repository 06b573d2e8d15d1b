"""Passing sentences through a transformer on ONNX Runtime, which needs no PyTorch."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.progress import check_abandoned
from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.tuned.batching import Batcher
from polyseme_services.encoders.tuned.pretrained import TOKENIZER
from polyseme_services.encoders.tuned.session import CPU, CUDA
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import core_count, in_threads

_LONGEST_SENTENCE = 126
"""A text with more pieces than this is read in windows of this length, which overlap."""
_STRIDE = 64
_PIECES_IN_A_PASS = {CPU: 384, CUDA: 16_384}
"""On a CPU, larger batches only leave the cache, and give the threads less to share."""
_LIKE_LENGTH = 0.93
"""A sentence that has less than this share of a batch's width would need too much padding."""
_FEWEST_IN_A_PASS = 0.4
"""A batch takes even much shorter sentences until it has this share of a pass's pieces."""


class Sentence(NamedTuple):
    """The pieces that pass through the network together, and the uses that they hold."""

    pieces: list[int]
    uses: list[tuple[int, int, int]]
    """Each use's number, with the places of its first piece and of the one after its last."""


class Pass(NamedTuple):
    """Sentences that go through the graph together, and the uses in them.

    Attributes:
        pieces: The ids of each sentence's pieces, padded, shape (sentences, width).
        lengths: How many pieces each sentence has.
        rows: The sentence that each use is in.
        sums: The sparse matrix that adds up each use's pieces, shape (uses, sentences × width).
    """

    pieces: Ints
    lengths: Ints
    rows: Ints
    sums: Any


class Network(ABC):
    """Splits texts into pieces and batches them. A subclass turns their states into vectors."""

    dimensions: int
    """The size of a use's vector."""

    def __init__(self, pretrained: Path, session: Any) -> None:
        """Load the tokenizer from the folder of the pretrained files, for a session's graph."""
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(pretrained / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, self._closing = self._tokenizer.encode("").ids  # [CLS] and [SEP].
        self._session = session
        self._pieces_in_a_pass = _PIECES_IN_A_PASS[self._session.get_providers()[0]]
        self._batcher = Batcher(self._encode_uses, passes=core_count())

    def encode_uses(self, spans: Sequence[Span]) -> Floats:
        """Return a unit vector for each use, shape (uses, d).

        Short calls that arrive from other threads while the network is busy share its next pass.
        """
        return self._batcher(spans)

    def _encode_uses(self, spans: Sequence[Span]) -> Floats:
        """Return a unit vector for each use, shape (uses, d). Each text is read only once."""
        uses: dict[str, list[tuple[int, int, int]]] = {}
        for number, (text, start, end) in enumerate(spans):
            uses.setdefault(text, []).append((number, start, end))
        sentences = [one for text in uses for one in self._windows(self._split(text), uses[text])]
        return self._run(sentences, len(spans))

    def _split(self, text: str) -> Any:
        """Split a text into pieces in this thread, since callers would queue for a shared pool."""
        return self._tokenizer.encode(text, add_special_tokens=False)

    def _windows(self, encoding: Any, uses: list[tuple[int, int, int]]) -> Iterator[Sentence]:
        """Yield the windows of a text that best centre its uses, which are given in characters."""
        pieces, offsets = encoding.ids, encoding.offsets
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        windows: dict[int, list[tuple[int, int, int]]] = {}
        for number, start, end in uses:
            first, stop = bisect_right(ends, start), bisect_left(starts, end)
            left = (first - (_LONGEST_SENTENCE - _STRIDE) // 2) // _STRIDE * _STRIDE
            left = max(min(left, len(pieces) - _LONGEST_SENTENCE), 0)
            stop = min(stop, left + _LONGEST_SENTENCE)
            windows.setdefault(left, []).append((number, first - left + 1, stop - left + 1))
        for left, inside in windows.items():
            yield Sentence(self._enclosed(pieces[left : left + _LONGEST_SENTENCE]), inside)

    def _enclosed(self, pieces: list[int]) -> list[int]:
        """Put the marks of a sentence's start and end around its pieces."""
        return [self._opening, *pieces, self._closing]

    def _run(self, sentences: list[Sentence], count: int) -> Floats:
        """Pass sentences through the network on all cores, and return their `count` uses' vectors.

        Sentences of like length go together, so that little of the work is on padding.
        """
        batches: list[list[Sentence]] = []
        for sentence in sorted(sentences, key=lambda one: -len(one.pieces)):
            width = len(batches[-1][0].pieces) if batches else 0
            filled = width and width * len(batches[-1]) / self._pieces_in_a_pass
            is_unlike = len(sentence.pieces) < _LIKE_LENGTH * width
            if not batches or filled >= (_FEWEST_IN_A_PASS if is_unlike else 1):
                batches.append([])
            batches[-1].append(sentence)
        vectors = np.zeros((count, self.dimensions), np.float32)
        for numbers, found in (in_threads if len(batches) > 1 else map)(self._pass, batches):
            check_abandoned()
            vectors[numbers] = found
        return vectors

    def _pass(self, batch: list[Sentence]) -> tuple[Ints, Floats]:
        """Run one batch, whose longest sentence is first. Return its uses' numbers and vectors."""
        lengths = np.array([len(sentence.pieces) for sentence in batch], np.int32)
        pieces = np.zeros((len(batch), lengths[0]), np.int32)
        for row, sentence in zip(pieces, batch, strict=True):
            row[: len(sentence.pieces)] = sentence.pieces
        uses = [(row, *use) for row, sentence in enumerate(batch) for use in sentence.uses]
        rows, numbers, firsts, stops = np.array(uses).T
        sizes = np.maximum(stops - firsts, 0)
        ends = np.append(0, sizes.cumsum())
        places = np.arange(ends[-1]) + (rows * lengths[0] + firsts - ends[:-1]).repeat(sizes)
        sums = csr_array((np.ones(len(places), np.float32), places, ends), (len(uses), pieces.size))
        return numbers, self._vectors(Pass(pieces, lengths, rows, sums))

    @abstractmethod
    def _vectors(self, batch: Pass) -> Floats:
        """Run the graph on a batch, and return a unit vector for each of its uses."""
