"""Topological polysemy (Jakubowski, Gašić and Zibrowius 2020)."""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints

STATISTICS = ("tps", "max_death", "mean_death", "std_death")
"""The names of the columns of `death_statistics`."""


def topological_polysemy(gram: Floats, sizes: Ints) -> Floats:
    """Compute a word's topological polysemy, TPS, at several sizes (Jakubowski et al. 2020).

    TPS is half the sum of the finite deaths in the degree-0 Vietoris–Rips diagram of the directions
    from the word to its n nearest neighbours.

    Args:
        gram: The inner products of the neighbours' offsets from the word, nearest first, shape (k,
            k).
        sizes: The values of n, ascending and at most k, shape (s,).

    Returns:
        The TPS at each size, shape (s,).
    """
    return degree_zero_deaths(gram, sizes).sum(axis=1) / 2


def death_statistics(deaths: Floats, sizes: Ints) -> Floats:
    """Summarise a word's degree-0 deaths at each neighbourhood size (Triki 2021, section 3.3.1).

    Args:
        deaths: The rows of `degree_zero_deaths`, padded with zeros, shape (s, largest size − 1).
        sizes: The number of neighbours behind each row, shape (s,).

    Returns:
        TPS, and the deaths' maximum, mean and standard deviation, shape (s, 4).
    """
    sums = deaths.sum(axis=1)
    means = sums / (sizes - 1)
    variances = np.square(deaths).sum(axis=1) / (sizes - 1) - np.square(means)
    return np.column_stack([sums / 2, deaths.max(axis=1), means, np.sqrt(variances.clip(0))])


@njit(cache=True, nogil=True, fastmath=True)
def degree_zero_deaths(gram: Floats, sizes: Ints) -> Floats:
    """Compute the degree-0 Rips deaths of the directions to a word's neighbours, at several sizes.

    Args:
        gram: The inner products of the neighbours' offsets from the word, nearest first, shape (k,
            k). The offsets are scaled to unit length here.
        sizes: The numbers of neighbours n, ascending and at most k, shape (s,).

    Returns:
        For each n, a row with the n − 1 finite deaths, unsorted, and zeros after them. The shape is
        (s, largest n − 1).
    """
    # Degree-0 deaths are the heights of single linkage, so no Rips complex is needed. SLINK
    # (Sibson 1973) adds one point at a time, so the largest size passes through all the others.
    # It only compares distances, so it runs on their squares.
    points = sizes[-1]
    inverse_radii = 1 / np.sqrt(np.diag(gram)[:points].astype(np.float64))
    never = 5.0  # Unit vectors are at most 2 apart.
    joins = np.empty(points, np.uint32)
    heights = np.empty(points)
    distances = np.empty(points)
    deaths = np.zeros((len(sizes), points - 1))
    reached = 0
    for new in range(points):
        joins[new], heights[new] = new, never
        for i in range(new):
            distances[i] = 2 - 2 * gram[new, i] * inverse_radii[new] * inverse_radii[i]
        for i in range(new):
            partner, height, distance = joins[i], heights[i], distances[i]
            distances[partner] = min(distances[partner], max(height, distance))
            heights[i] = min(height, distance)
            joins[i] = new if distance <= height else partner
        for i in range(new):
            joins[i] = new if heights[i] >= heights[joins[i]] else joins[i]
        while reached < len(sizes) and sizes[reached] == new + 1:
            deaths[reached, :new] = np.sqrt(np.maximum(heights[:new], 0))
            reached += 1
    return deaths
