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
"""Sets of points: point p is bit p % 64 of the 64-bit word p // 64 of a row."""
Spans = list[tuple[int, int]]
"""The homology classes, by number.

Class 0 is trivial. A loop that is alive has the span `_ALIVE`. Any other class is a sum, modulo 2,
of older ones, and its span gives the start and end of those in a shared list of terms.
"""

_ALIVE = (-1, -1)
_ONE = np.uint64(1)
# Without reference counting, whose atomic instructions would cost a quarter of the time.
_inline = njit(forceinline=True, _nrt=False)


class Loops:
    """The degree-1 Rips diagrams of ranges of up to 65,536 points, from one sort of the edges."""

    def __init__(self, distances: Floats) -> None:
        """Sort the edges of a matrix of distances, shape (n, n), from the shortest.

        Distances are rounded to single precision, as they are in Ripser.
        """
        # The bits of positive floats sort as the floats do.
        self._edges = _packed_edges(np.ascontiguousarray(distances, np.float32).view(np.int32))
        self._edges.sort()
        # A lune is searched from its first points on, and central ones reach the most of it.
        self._central_first = np.argsort(distances.sum(axis=1))

    def bars(self, start: int, stop: int) -> Floats:
        """Compute the degree-1 Rips diagram of the points from `start` to before `stop`.

        The result holds the births and deaths of the bars of positive length, shape (bars, 2).
        """
        members = self._central_first[(start <= self._central_first) & (self._central_first < stop)]
        numbers = np.full(len(self._central_first), -1)
        numbers[members] = np.arange(len(members))
        bars = _sweep(self._edges, numbers).view(np.float32).astype(np.float64)
        return bars[bars[:, 1] > bars[:, 0]]


@njit(cache=True, nogil=True)
def _packed_edges(lengths: Ints) -> Ints:
    """Pack each edge into one integer, so that sorting the integers sorts the edges by length.

    `lengths` holds the float32 distances viewed as int32, shape (n, n). In each of the n(n − 1)/2
    results, the top 32 bits are the length, the next 16 the higher end, and the last 16 the lower.
    """
    points = len(lengths)
    edges = np.empty(points * (points - 1) // 2, np.int64)
    for a in range(points):
        for b in range(a):
            edges[a * (a - 1) // 2 + b] = np.int64(lengths[a, b] & 0x7FFFFFFF) << 32 | a << 16 | b
    return edges


@njit(cache=True, nogil=True)
def _sweep(edges: Ints, numbers: Ints) -> Ints:
    """Add the edges from the shortest on, and record when each loop is born and when it dies.

    An edge whose ends have no common neighbour joins two components, or starts a loop. Otherwise
    those neighbours, its lune, are split into connected pieces, and each piece after the first may
    end a loop (Koyama, Mémoli, Robins and Turner 2023).

    Args:
        edges: The result of `_packed_edges`, sorted.
        numbers: For each point, its number from 0 among those that take part, or −1 if it takes
            none.

    Returns:
        Births and deaths as the int32 bits of float32 lengths, shape (bars, 2). Some bars have no
        length, and the first always has none.
    """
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
        via = _first_common_neighbour(joined, a, b)
        if via < 0:
            if not _merge_components(components, a, b):
                classes[_edge_index(a, b)], births[len(spans)] = len(spans), length
                spans.append(_ALIVE)
                alive += 1
        elif alive:
            classes[_edge_index(a, b)] = ~via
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
    """Fill the triangle of points `a`, `b` and `c`, and return the loop that dies, or 0.

    The triangle's boundary becomes trivial. If it was a sum of living loops, the youngest dies, and
    `spans` is changed to make it the sum of the others. `classes` holds each edge's homology class,
    which `spans` and `terms` define as `Spans` says.
    """
    sides = [_class_of(u, v, classes, spans, terms) for u, v in ((a, b), (a, c), (b, c))]
    boundary = _add_classes(sides, spans, terms)
    if not boundary or spans[boundary] == _ALIVE:
        spans[boundary] = (0, 0)
        return boundary
    # Its loops now add up to nothing, so the youngest is the sum of the others.
    begin, end = spans[boundary]
    spans[terms[begin]] = (begin + 1, end)
    return terms[begin]


@njit
def _class_of(a: int, b: int, classes: Ints, spans: Spans, terms: list[int]) -> int:
    """Return the number of the homology class of the edge between points `a` and `b`.

    A negative entry of `classes` is the complement (~) of a third point, and means that the edge's
    class is the sum of those of the two edges through that point. Such detours are followed with a
    stack, and each class found is written back to `classes`. New sums go into `spans` and `terms`.
    """
    waiting = [(a, b)]
    while len(waiting) and classes[_edge_index(a, b)] < 0:
        u, v = waiting[-1]
        via = ~classes[_edge_index(u, v)]
        first, second = int(classes[_edge_index(u, via)]), int(classes[_edge_index(v, via)])
        if min(first, second) < 0:
            waiting.append((u if first < 0 else v, via))
        else:
            differ = first > 0 and second > 0 and first != second
            total = _add_classes([first, second], spans, terms) if differ else first ^ second
            classes[_edge_index(u, v)] = total
            waiting.pop()
    return int(classes[_edge_index(a, b)])


@njit
def _add_classes(addends: list[int], spans: Spans, terms: list[int]) -> int:
    """Add homology classes modulo 2, and return the number of the class of their sum.

    Each of `addends` is expanded through `spans` and `terms` into loops that are alive, and equal
    pairs cancel. The result is 0 if no loop is left, and the loop itself if one is. Otherwise it is
    a new class, whose loops are appended to `terms`, youngest first.
    """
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
def _edge_index(a: int, b: int) -> int:
    """Return the position of the edge between points `a` and `b` in a packed lower triangle."""
    return max(a, b) * (max(a, b) - 1) // 2 + min(a, b)


@_inline
def _next_piece(lune: Bits, unseen: Bits, point: int, joined: Bits) -> int:
    """Remove one connected piece from a set of points, and return a point of another, or −1.

    Args:
        lune: The bit set of the points whose neighbours have yet to be visited. It is changed.
        unseen: The bit set of the points that the search has not reached. The piece is removed from
            it.
        point: A point of the piece to remove.
        joined: Each point's neighbours, itself included, as a row of bits.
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
                point = _lowest_point(word, lune[word] ^ unseen[word])
                break
    for word in range(len(unseen)):
        if unseen[word]:
            return _lowest_point(word, unseen[word])
    return -1


@_inline
def _first_common_neighbour(joined: Bits, a: int, b: int) -> int:
    """Return the lowest point that is joined to both `a` and `b`, or −1 if there is none.

    `joined` holds each point's neighbours as a row of bits.
    """
    for word in range(joined.shape[1]):
        if joined[a, word] & joined[b, word]:
            return _lowest_point(word, joined[a, word] & joined[b, word])
    return -1


@_inline
def _lowest_point(word: int, bits: np.uint64) -> int:
    """Return the lowest point in `bits`, which is the non-zero 64-bit word `word` of a bit set."""
    return 64 * word + int(np.int64(trailing_zeros(bits)))


@_inline
def _bit(point: int) -> np.uint64:
    """Return the mask of a point's bit within its 64-bit word of a bit set."""
    return _ONE << np.uint64(point & 63)


@njit
def _merge_components(components: Ints, a: int, b: int) -> bool:
    """Merge the components of points `a` and `b`, and return whether they were apart.

    `components` holds each point's component, and is relabelled in place.
    """
    old, new = components[a], components[b]
    if old != new:
        for point in range(len(components)):
            components[point] = new if components[point] == old else components[point]
    return old != new
