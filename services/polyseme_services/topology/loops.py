"""The degree-1 Vietoris–Rips diagram, exactly, from one pass over the edges.

The *lune* of a new edge is the set of points that are already joined to both of its ends.

- An edge with an empty lune joins two components, or else starts a loop.
- Any other edge is homologous to the detour through a point of its lune.
- The detours through two adjacent points of a lune are homologous already. So only a lune that
  falls into several pieces can end a loop (Koyama, Mémoli, Robins and Turner 2023), and few do.

Sets of points are rows of bits, and no triangle is ever listed.
"""

import heapq

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from polyseme_services.runtime.arrays import Floats, Ints

Bits = NDArray[np.uint64]
Spans = list[tuple[int, int]]
"""Homology classes, by number. 0 is trivial. Any other is a loop that is alive, or else the sum,
modulo 2, of older classes. Each one's span says where in a list of terms those are."""

_ALIVE = (-1, -1)
_ONE = np.uint64(1)
# Without reference counting, whose atomic instructions would cost a quarter of the time.
_inline = njit(forceinline=True, _nrt=False)


class Loops:
    """The diagrams of runs of up to 65,536 points, which share one sort of the edges."""

    def __init__(self, distances: Floats) -> None:
        """Distances count in single precision, as they do in Ripser."""
        # The bits of positive floats sort as the floats do.
        self._edges = _packed(np.ascontiguousarray(distances, np.float32).view(np.int32))
        self._edges.sort()
        # A lune is searched from its first points on, and central ones reach the most of it.
        self._central_first = np.argsort(distances.sum(axis=1))

    def bars(self, start: int, stop: int) -> Floats:
        """Births and deaths, shape (bars, 2), for the points from `start` to before `stop`."""
        members = self._central_first[(start <= self._central_first) & (self._central_first < stop)]
        numbers = np.full(len(self._central_first), -1)
        numbers[members] = np.arange(len(members))
        bars = _sweep(self._edges, numbers).view(np.float32).astype(np.float64)
        return bars[bars[:, 1] > bars[:, 0]]


@njit(cache=True, nogil=True)
def _packed(lengths: Ints) -> Ints:
    """Each edge as one number: its length, its higher end and its lower end."""
    points = len(lengths)
    edges = np.empty(points * (points - 1) // 2, np.int64)
    for a in range(points):
        for b in range(a):
            edges[a * (a - 1) // 2 + b] = np.int64(lengths[a, b] & 0x7FFFFFFF) << 32 | a << 16 | b
    return edges


@njit(cache=True, nogil=True)
def _sweep(edges: Ints, numbers: Ints) -> Ints:
    """`numbers` counts the points that take part, and is -1 for the others."""
    points = (numbers >= 0).sum()
    joined = np.zeros((points, (points + 63) // 64), np.uint64)
    for point in range(points):
        joined[point, point >> 6] = _bit(point)
    degrees, components = np.zeros(points, np.int32), np.arange(points)
    # The class of each edge's loop through the spanning tree or, until that is needed, the
    # complement (~) of its detour's point.
    classes = np.zeros(points * (points - 1) // 2, np.int32)
    spans, terms, births = [(0, 0)], [0], {0: 0}
    lune, unseen = np.empty_like(joined[0]), np.empty_like(joined[0])
    bars, alive = [(0, 0)], 0
    for edge in edges:
        length, a, b = edge >> 32, numbers[edge >> 16 & 0xFFFF], numbers[edge & 0xFFFF]
        if (a | b) < 0:
            continue
        via = _first_common(joined, a, b)
        if via < 0:
            if not _merge(components, a, b):
                classes[_place(a, b)], births[len(spans)] = len(spans), length
                spans.append(_ALIVE)
                alive += 1
        elif alive:
            classes[_place(a, b)] = ~via
            for word in range(len(lune)):
                lune[word] = unseen[word] = joined[a, word] & joined[b, word]
            via = _next_piece(lune, unseen, via, joined)
            while via >= 0:
                loop = _fill_triangle(a, b, via, classes, spans, terms)
                if loop:
                    bars.append((births[loop], length))
                    alive -= 1
                via = _next_piece(lune, unseen, via, joined)
        joined[a, b >> 6] |= _bit(b)
        joined[b, a >> 6] |= _bit(a)
        degrees[a] += 1
        degrees[b] += 1
        if max(degrees[a], degrees[b]) == points - 1:
            break  # The complex is a cone from here on.
    return np.array(bars).astype(np.int32)


@njit
def _fill_triangle(a: int, b: int, c: int, classes: Ints, spans: Spans, terms: list[int]) -> int:
    """The loop that the triangle ends, or 0."""
    sides = [_class_of(u, v, classes, spans, terms) for u, v in ((a, b), (a, c), (b, c))]
    boundary = _add(sides, spans, terms)
    if not boundary or spans[boundary] == _ALIVE:
        spans[boundary] = (0, 0)
        return boundary
    # Its loops now add up to nothing, so the youngest is the sum of the others.
    begin, end = spans[boundary]
    spans[terms[begin]] = (begin + 1, end)
    return terms[begin]


@njit
def _class_of(a: int, b: int, classes: Ints, spans: Spans, terms: list[int]) -> int:
    """Follows detours, and keeps what it finds."""
    waiting = [(a, b)]
    while len(waiting) and classes[_place(a, b)] < 0:
        u, v = waiting[-1]
        via = ~classes[_place(u, v)]
        first, second = int(classes[_place(u, via)]), int(classes[_place(v, via)])
        if min(first, second) < 0:
            waiting.append((u if first < 0 else v, via))
        else:
            differ = first > 0 and second > 0 and first != second
            classes[_place(u, v)] = (
                _add([first, second], spans, terms) if differ else first ^ second
            )
            waiting.pop()
    return int(classes[_place(a, b)])


@njit
def _add(addends: list[int], spans: Spans, terms: list[int]) -> int:
    """The class of a sum, written out in loops that are alive, youngest first."""
    begin, heap = len(terms), [-term for term in addends]
    heapq.heapify(heap)
    while len(heap):
        term = -heapq.heappop(heap)
        if len(heap) and heap[0] == -term:
            heapq.heappop(heap)
        elif spans[term] == _ALIVE:
            terms.append(term)
        else:
            for older in range(*spans[term]):
                heapq.heappush(heap, -terms[older])
    if len(terms) - begin < 2:
        return terms.pop() if len(terms) > begin else 0
    spans.append((begin, len(terms)))
    return len(spans) - 1


@_inline
def _place(a: int, b: int) -> int:
    return max(a, b) * (max(a, b) - 1) // 2 + min(a, b)


@_inline
def _next_piece(lune: Bits, unseen: Bits, point: int, joined: Bits) -> int:
    """Take the piece that holds `point` out of `unseen`. Returns a point that remains, or -1.

    A point leaves `lune` once its neighbours have been seen.
    """
    while point >= 0:
        lune[point >> 6] &= ~_bit(point)
        left = np.uint64(0)
        for word in range(len(unseen)):
            unseen[word] &= ~joined[point, word]
            left |= unseen[word]
        if not left:
            return -1
        point = -1
        for word in range(len(lune)):
            if lune[word] != unseen[word]:
                point = _lowest(word, lune[word] ^ unseen[word])
                break
    for word in range(len(unseen)):
        if unseen[word]:
            return _lowest(word, unseen[word])
    return -1


@_inline
def _first_common(joined: Bits, a: int, b: int) -> int:
    for word in range(joined.shape[1]):
        if joined[a, word] & joined[b, word]:
            return _lowest(word, joined[a, word] & joined[b, word])
    return -1


@_inline
def _lowest(word: int, bits: np.uint64) -> int:
    return 64 * word + int(np.int64(trailing_zeros(bits)))


@_inline
def _bit(point: int) -> np.uint64:
    return _ONE << np.uint64(point & 63)


@njit
def _merge(components: Ints, a: int, b: int) -> bool:
    """False if the points were in one component already."""
    old, new = components[a], components[b]
    if old != new:
        for point in range(len(components)):
            components[point] = new if components[point] == old else components[point]
    return old != new
