"""The vectors of senses, derived from their peers when they are first needed."""

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.centred import CentredVectors, inner_products, unit


class SenseVectors:
    def __init__(self, space: CentredVectors, counts: Ints, firsts: Ints, neighbours: Ints) -> None:
        """Word w has `counts[w]` senses from number `firsts[w]` on, and sense s has `peers[s]`."""
        self.space, self._counts, self._firsts, self._neighbours = space, counts, firsts, neighbours
        self._table = np.zeros((len(neighbours), len(space.centre)), np.float32)
        self._ready = np.zeros(len(counts), bool)

    def in_model(self, row: int) -> Floats:
        """Of a word's senses, among the model's own vectors. An only sense has the word's."""
        first, count = self._firsts[row], self._counts[row]
        if count == 1:
            return self.space.vectors.matrix[[row]]
        return self.space.restore(row, self.directions(np.array([row]))[first : first + count])

    def directions(self, rows: Ints) -> Floats:
        """A table with a row for each sense, filled in for at least the senses of these words."""
        new = np.unique(rows[~self._ready[rows]])
        for count in set(self._counts[new].tolist()) - {0}:
            words = new[self._counts[new] == count]
            numbers = self._firsts[words, None] + np.arange(count)
            own = self.space.directions(words)[:, None]
            self._table[numbers] = (
                own if count == 1 else self._split(own, self._neighbours[numbers])
            )
        self._ready[new] = True
        return self._table

    def _split(self, words: Floats, neighbours: Ints) -> Floats:
        """Midway between a sense's peers, and what its other senses leave of the word."""
        means = unit(self.space.directions(neighbours).sum(axis=2))
        gram = inner_products(means, means) + 1e-4 * np.eye(neighbours.shape[1], dtype=np.float32)
        terms = np.linalg.solve(gram, inner_products(means, words)) * means
        return unit(means + unit(words - terms.sum(axis=1, keepdims=True) + terms))
