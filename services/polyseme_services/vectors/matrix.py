"""A matrix of word vectors, stored as float32 or quantised to bytes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Vectors:
    """A model's word vectors: a float32 `matrix` of shape (words, d).

    The rows keep their original lengths, none of which is zero.
    """

    matrix: Floats

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def lengths(self) -> Floats:
        """The Euclidean length of each word's vector, shape (words,)."""
        return np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))

    def unit(self, rows: Ints | slice | int) -> Floats:
        """Return the vectors in `rows` scaled to unit length, shape (*rows.shape, d)."""
        return self.matrix[rows] / self.lengths[rows, None]

    def save(self, folder: Path, quantise: bool = False) -> None:
        """Write the matrix to vectors.npy in `folder`.

        With `quantise`, each number takes one signed byte, and scales.npy has a factor for each
        row.
        """
        if quantise:
            scales = np.abs(self.matrix).max(axis=1, keepdims=True) / 127
            np.save(folder / "scales.npy", scales)
            np.save(folder / "vectors.npy", np.rint(self.matrix / scales).astype(np.int8))
        else:
            np.save(folder / "vectors.npy", self.matrix)

    @classmethod
    def load(cls, folder: Path) -> "Vectors":
        """Read the vectors saved in `folder`: memory-mapped, or expanded if they were quantised."""
        stored = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
        return cls(stored * np.load(folder / "scales.npy") if stored.dtype == np.int8 else stored)
