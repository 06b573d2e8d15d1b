"""Some words, as the learner sees them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class WordFeatures:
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

    def take(self, chosen: Mask) -> "WordFeatures":
        return WordFeatures(self.names, *(array[chosen] for array in self._arrays()))

    def with_features(self, keep: Callable[[str], bool]) -> "WordFeatures":
        kept = [i for i, name in enumerate(self.names) if keep(name)]
        return replace(self, names=[self.names[i] for i in kept], table=self.table[:, kept])

    @classmethod
    def join(cls, parts: Iterable["WordFeatures"], words: int) -> "WordFeatures":
        """Of so many words in all. Each part is let go once it is copied."""
        first, start = next(parts := iter(parts)), 0
        arrays = [np.empty((words, array.shape[1]), array.dtype) for array in first._arrays()]
        for part in chain([first], parts):
            for whole, own in zip(arrays, part._arrays(), strict=True):
                whole[start : start + len(own)] = own
            start += len(part.table)
        return cls(first.names, *arrays)

    def _arrays(self) -> tuple[Any, ...]:
        return self.table, self.vectors, self.context, self.near
