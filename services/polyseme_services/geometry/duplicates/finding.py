"""Finding the points that are copies of one another, exactly or but for rounding.

A copy is a neighbour at next to no distance, from which estimators infer a dimension near 0. Real
points also come close, so no distance alone marks a copy. A pair must be far closer than the points
around it, and must stand apart from the other pairs: distances that arise by chance leave no gap.
Nothing here depends on the unit or the origin.
"""

from collections.abc import Callable
from hashlib import blake2b
from typing import Any

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask, blocks_of
from polyseme_services.runtime.work import Progress, silent

SPACING_RANK = 12
"""The spacing around a point is its distance to the neighbour of this rank."""
MOST_SHARE_IF_ROUNDED = 0.05
"""Points that differ by rounding alone may be copies up to this share of the spacing."""
MOST_SHARE_OF_EXTENT = 1e-3
"""A heap of over `SPACING_RANK` copies is at most this share of the whole cloud's width."""

_MOST_SHARE_OTHERWISE = 0.02
"""Any points may be copies up to this share of the spacing, since rounding need not show."""
_FEWEST_POINTS_FOR_CHANCE = 30
"""Fewer points are often placed by hand, and say too little about what chance allows."""
_MOST_SHARE_IF_FEW = 1e-4
_GAP_IF_ROUNDED = 4
_GAP_OTHERWISE = 30
"""No other pair may lie within these many times the distance of a single pair of copies."""
_MOST_MIDDLE_SHARE_ON_CURVE = 0.6
"""A point's sixth neighbour is at about half the spacing on a curve, and at 0.7 on a surface."""
_SEARCHED_DIMENSIONS = 6
"""Copies stay neighbours in a projection, and in so few dimensions a tree finds them quickly."""
_NUMBERS_AT_ONCE = 1 << 22

_Nearest = Callable[[Ints], Ints]
"""Takes m rows, and gives the places among them of each one's nearest, itself too, shape (m, k)."""
_Distances = Callable[[Ints, Ints], Floats]
"""Takes rows of shapes (m, 1) and (m, k), and gives the distances between them, shape (m, k)."""


def first_copies(
    points: Floats, errors: Floats, progress: Progress = silent, extent: float = 0
) -> Ints:
    """Return for each of `points` (n, d) the first row that holds the same point, shape (n,).

    `errors` bounds the distance between two roundings of each point, shape (n,). If the points
    are only a part of a cloud, `extent` is the width of the whole.
    """
    from scipy.spatial import KDTree

    # Adding 0 turns −0 into 0, and digests spare a sorted copy of the whole cloud.
    seen: dict[bytes, int] = {}
    digests = (blake2b((point + 0.0).tobytes(), digest_size=16).digest() for point in points)
    first = np.array([seen.setdefault(digest, row) for row, digest in enumerate(digests)])
    extent, dimensions = extent or np.ptp(points, axis=0).max(), points.shape[1]

    def in_blocks(work: Callable[[Ints], Any], count: int) -> Any:
        """Apply `work` to blocks of the numbers below `count`, so that it can be cancelled."""
        found = []
        size = _NUMBERS_AT_ONCE // (SPACING_RANK * max(dimensions, 100)) + 1
        for block in blocks_of(np.arange(count), size):
            progress("finding duplicates", block[0] / count)
            found.append(work(block))
        return np.concatenate(found)

    def nearest(rows: Ints) -> Ints:
        """Search a projection of the points in `rows` for each one's nearest."""
        size = dimensions, min(dimensions, _SEARCHED_DIMENSIONS)
        axes = np.linalg.qr(np.random.default_rng(0).normal(size=size))[0]
        tree = KDTree(in_blocks(lambda block: (points[rows[block]] - points[0]) @ axes, len(rows)))
        k = min(SPACING_RANK + 1, len(rows))
        return in_blocks(lambda block: tree.query(tree.data[block], k)[1], len(rows))

    def distances(a: Ints, b: Ints) -> Floats:
        """Measure from the points in rows `a` to those in rows `b`, in all their dimensions."""
        return in_blocks(lambda i: np.linalg.norm(points[b[i]] - points[a[i]], axis=2), len(a))

    return _merged(first, nearest, distances, errors, extent)


def first_copies_by_distances(matrix: Floats, errors: Floats) -> Ints:
    """Do what `first_copies` does, for points of which only the distances (n, n) are known."""

    def nearest(rows: Ints) -> Ints:
        """Look up each one's nearest among the points in `rows`."""
        k = min(SPACING_RANK + 1, len(rows))
        return np.array([matrix[row, rows].argpartition(k - 1)[:k].copy() for row in rows])

    return _merged(np.arange(len(matrix)), nearest, lambda a, b: matrix[a, b], errors, matrix.max())


def _merged(
    first: Ints, nearest: _Nearest, distances: _Distances, errors: Floats, extent: float
) -> Ints:
    """Extend `first`, each row's first known copy, to all its copies in a cloud `extent` wide.

    Heaps of copies hide the spacing around them, so they are merged before the pairs are judged.
    """
    while len(rows := np.unique(first)) > 1:
        near, places = nearest(rows), np.searchsorted(rows, first)
        radii = distances(rows[:, None], rows[near])
        reach = errors[rows].clip(max=MOST_SHARE_OF_EXTENT * extent)
        heaps = _first_linked(near, np.broadcast_to(radii.max(axis=1) <= reach, near.T.shape).T)
        # A chain of close points that leads out of reach is a dense part of the cloud.
        chains = heaps[distances(rows[heaps, None], rows[:, None])[:, 0] > 2 * reach]
        heaps = np.where(np.isin(heaps, chains), np.arange(len(rows)), heaps)
        if (heaps == np.arange(len(rows))).all():
            return rows[_first_linked(near, _are_copies(near, radii, errors[rows]))][places]
        first = rows[heaps][places]
    return first


def _are_copies(near: Ints, radii: Floats, errors: Floats) -> Mask:
    """Mark which of each point's neighbours `near` (m, k), at distances `radii`, are its copies.

    Of the pairs that are close enough, those below the clearest gap are copies. A gap counts if
    the pairs below it are over twice as many as the pairs in it. In d dimensions, chance leaves a
    gap of g above k pairs once in g^(dk) clouds. So few pairs need a wide gap, most so on a curve.
    """
    spacing = radii.max(axis=1, keepdims=True)
    is_pair = (near != np.arange(len(near))[:, None]) & (spacing > 0)
    shares = radii / np.where(spacing > 0, spacing.clip(max=np.median(spacing) or None), 1)
    is_rounded = (radii <= errors[:, None]) & (shares <= MOST_SHARE_IF_ROUNDED)
    most = _MOST_SHARE_OTHERWISE if len(near) >= _FEWEST_POINTS_FOR_CHANCE else _MOST_SHARE_IF_FEW
    is_close = is_pair & (is_rounded | (shares <= most))
    cuts, everyone = shares[is_close], np.sort(shares[is_pair])
    below = np.searchsorted(np.sort(cuts), cuts, "right")
    gaps = np.where(is_rounded[is_close], _GAP_IF_ROUNDED, _GAP_OTHERWISE)
    is_curve = np.median(radii) < _MOST_MIDDLE_SHARE_ON_CURVE * np.median(spacing)
    pairs = (below / 2).clip(1)  # Each is counted from both its ends.
    ends = cuts * (gaps ** (1 / pairs)).clip(_GAP_IF_ROUNDED) ** (2 if is_curve else 1)
    merits = below - 2 * (np.searchsorted(everyone, ends, "right") - below)
    return is_close & (shares <= (cuts[merits.argmax()] if (merits > 0).any() else -1))


def _first_linked(near: Ints, is_link: Mask) -> Ints:
    """Return the first of the points that each is joined to, through marked neighbours (m, k)."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = np.ones(is_link.sum()), (is_link.nonzero()[0], near[is_link])
    _, groups = connected_components(coo_array(links, shape=(len(near),) * 2), directed=False)
    return np.unique(groups, return_index=True)[1][groups]
