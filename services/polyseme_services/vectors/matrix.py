"""Word vectors, and the two ways in which they are stored."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Vectors:
    """One float32 row for each word, at its original length, which is never zero."""

    matrix: Floats

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def lengths(self) -> Floats:
        return np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))

    def unit(self, rows: Ints | slice | int) -> Floats:
        return self.matrix[rows] / self.lengths[rows, None]

    def save(self, folder: Path, quantise: bool = False) -> None:
        """With `quantise`, as one signed byte for each number and one scale for each row."""
        if quantise:
            scales = np.abs(self.matrix).max(axis=1, keepdims=True) / 127
            np.save(folder / "scales.npy", scales)
            np.save(folder / "vectors.npy", np.rint(self.matrix / scales).astype(np.int8))
        else:
            np.save(folder / "vectors.npy", self.matrix)

    @classmethod
    def load(cls, folder: Path) -> "Vectors":
        stored = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
        return cls(stored * np.load(folder / "scales.npy") if stored.dtype == np.int8 else stored)
