"""What is clustered or drawn: a model's words, or a user's points."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Self

import numpy as np

from polyseme_services.geometry.points.reading import Cloud
from polyseme_services.geometry.sphere import on_unit_sphere
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.vectors.model import Model

_MOST_PRINCIPAL_COORDINATES = 300


@dataclass(frozen=True)
class Items:
    """Words or points, with their coordinates."""

    points: Floats
    """Their coordinates, shape (n, d). For a distance matrix, they are the principal ones."""
    labels: list[str]
    """The words, or the points' labels, or none."""
    is_unit: bool
    """Whether they are unit vectors, to be compared by cosine and not by Euclidean distance."""
    noun: str = "points"
    """What messages and titles call them."""

    @classmethod
    def of_words(cls, model: Model, rows: Ints) -> Self:
        """Take the unit vectors of the model's words in `rows`."""
        return cls(model.vectors.unit(rows), model.words_at(rows), True, "words")

    @classmethod
    def of_cloud(cls, cloud: Cloud, unit: bool) -> Self:
        """Take a user's points, at unit length if `unit`. Those of a distance matrix take time."""
        if unit:
            return cls(on_unit_sphere(cloud.values)[0].astype(np.float32), cloud.labels, True)
        points = principal_coordinates(cloud.values) if cloud.is_distances else cloud.values
        return cls(points, cloud.labels, False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the points that `save` wrote to `folder`. Their numbers stay on the disk."""
        points = np.asarray(np.load(folder / "points.npy", mmap_mode="r"))
        return cls(points, **json.loads((folder / "points.json").read_bytes()))

    def save(self, folder: Path) -> None:
        """Write the points and their labels to files in `folder`."""
        np.save(folder / "points.npy", self.points)
        described = {"labels": self.labels, "is_unit": self.is_unit}
        (folder / "points.json").write_text(json.dumps(described), encoding="utf-8")

    @cached_property
    def names(self) -> list[str]:
        """Each one's label or, if it has none, its number from 0."""
        return [label or str(n) for label, n in zip_longest(self.labels, range(len(self.points)))]

    def called(self, name: str) -> list[int]:
        """List the places of those with this label or, if there are none, with this number."""
        return self._places.get(name, [])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """The places that each label, and each number that is no label, stands for."""
        labelled: dict[str, list[int]] = {}
        for place, label in enumerate(self.labels):
            labelled.setdefault(label, []).append(place)
        return {str(place): [place] for place in range(len(self.points))} | labelled


def principal_coordinates(distances: Floats) -> Floats:
    """Place points by classical scaling (Torgerson 1952) of their `distances` (n, n).

    The result has a column for each positive eigenvalue, up to `_MOST_PRINCIPAL_COORDINATES`, with
    the largest first. It keeps Euclidean distances that fit so many dimensions.
    """
    from scipy.linalg import eigh

    scale, count = distances.max(), len(distances)
    gram = np.square(distances / scale) / -2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    wanted = max(count - _MOST_PRINCIPAL_COORDINATES, 0), count - 1
    values, vectors = eigh(gram, subset_by_index=wanted, overwrite_a=True)
    kept = values > values[-1] * count * np.finfo(float).eps
    return (scale * vectors[:, kept] * np.sqrt(values[kept]))[:, ::-1].copy()
