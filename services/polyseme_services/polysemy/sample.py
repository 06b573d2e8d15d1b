"""Some words, as the learner sees them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Sample:
    """Each array has one row for each word."""

    names: list[str]
    table: Floats
    """One column for each name, with NaN where a feature is undefined."""
    vectors: Floats
    """The word's unit vector."""
    context: Floats
    """Its base form's vector, and its hashed first and last letters."""
    near: Ints
    """Its neighbours' rows in the model, padded with -1."""

    def column(self, name: str) -> Floats:
        return self.table[:, self.names.index(name)]

    def take(self, chosen: Mask) -> "Sample":
        return Sample(self.names, *(array[chosen] for array in self._arrays()))

    def with_features(self, keep: Callable[[str], bool]) -> "Sample":
        kept = [i for i, name in enumerate(self.names) if keep(name)]
        return replace(self, names=[self.names[i] for i in kept], table=self.table[:, kept])

    @classmethod
    def join(cls, parts: Sequence["Sample"]) -> "Sample":
        arrays = zip(*(part._arrays() for part in parts), strict=True)
        return cls(parts[0].names, *map(np.concatenate, arrays))

    def _arrays(self) -> tuple[Any, ...]:
        return self.table, self.vectors, self.context, self.near
