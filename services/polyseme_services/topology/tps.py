"""Topological polysemy (Jakubowski, Gašić and Zibrowius 2020)."""

import numpy as np
from numba import njit

from polyseme_services.runtime.arrays import Floats, Ints

STATISTICS = ("tps", "max_death", "mean_death", "std_death")


def topological_polysemy(gram: Floats, sizes: Ints) -> Floats:
    """TPS of a word's first n neighbours, for each n in `sizes`, which ascend.

    `gram` holds the inner products of the neighbours' offsets from the word. TPS is half the sum
    of the finite deaths in the degree-0 Vietoris–Rips diagram of their directions.
    """
    return degree_zero_deaths(gram, sizes).sum(axis=1) / 2


def death_statistics(deaths: Floats, sizes: Ints) -> Floats:
    """The `STATISTICS` of each row of `degree_zero_deaths`."""
    sums = deaths.sum(axis=1)
    means = sums / (sizes - 1)
    variances = np.square(deaths).sum(axis=1) / (sizes - 1) - np.square(means)
    return np.column_stack([sums / 2, deaths.max(axis=1), means, np.sqrt(variances.clip(0))])


@njit(cache=True, nogil=True, fastmath=True)
def degree_zero_deaths(gram: Floats, sizes: Ints) -> Floats:
    """For each n in `sizes`, a row with the n − 1 finite deaths, and zeros after them."""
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
