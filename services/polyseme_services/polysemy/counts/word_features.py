"""The features of a batch of words, as the predictor's learners take them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class WordFeatures:
    """The features of n words. Each array has one row for each word.

    Attributes:
        names: The names of the columns of `table`.
        table: The features for the trees, with NaN where one is undefined, shape (n, features).
        vectors: Each word's unit vector, shape (n, d).
        context: Further inputs for the ridge regressions: the unit vector of the word's base form,
            and its hashed first and last letters, shape (n, d + buckets).
        neighbours: The model's rows of the word's neighbours, nearest first and padded with −1,
            shape (n, k).
    """

    names: list[str]
    table: Floats
    vectors: Floats
    context: Floats
    neighbours: Ints

    def column(self, name: str) -> Floats:
        """Return the values of the feature called `name`, one for each word."""
        return self.table[:, self.names.index(name)]

    def take(self, chosen: Mask) -> "WordFeatures":
        """Return the features of only those words for which the mask `chosen` is true."""
        return WordFeatures(self.names, *(array[chosen] for array in self._arrays()))

    def select_columns(self, keep: Callable[[str], bool]) -> "WordFeatures":
        """Return a copy whose table has only the features whose names `keep` accepts."""
        columns = [i for i, name in enumerate(self.names) if keep(name)]
        return replace(self, names=[self.names[i] for i in columns], table=self.table[:, columns])

    @classmethod
    def join(cls, parts: Iterable["WordFeatures"], words: int) -> "WordFeatures":
        """Concatenate batches of features, which together have `words` rows.

        The result is allocated first and each batch is dropped once it is copied, so that the
        features are never in memory twice.
        """
        first, start = next(parts := iter(parts)), 0
        arrays = [np.empty((words, array.shape[1]), array.dtype) for array in first._arrays()]
        for part in chain([first], parts):
            for whole, own in zip(arrays, part._arrays(), strict=True):
                whole[start : start + len(own)] = own
            start += len(part.table)
        return cls(first.names, *arrays)

    def _arrays(self) -> tuple[Any, ...]:
        """Return the four arrays that have a row for each word, in the constructor's order."""
        return self.table, self.vectors, self.context, self.neighbours
