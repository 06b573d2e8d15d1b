"""What the explorer page shows."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row
from polyseme.results.predictions import Prediction


@dataclass(frozen=True)
class NearWord(Result):
    word: str
    x: float
    y: float
    similarity: float
    sense: int
    """The other word's sense that this is nearest to, from 1; 0 if that has no senses."""


@dataclass(frozen=True)
class Standing(Result):
    """Where a word's measurement lies among those of the model's frequent words."""

    value: float
    share_below: float
    low: float
    high: float
    counts: tuple[int, ...] = field(repr=False)
    """A histogram of equal bins from `low` to `high`."""


@dataclass(frozen=True)
class Profile(Result):
    prediction: Prediction
    """Its senses have their shares and examples."""
    neighbours: tuple[NearWord, ...] = field(repr=False)
    deaths: tuple[float, ...] = field(repr=False)
    """The barcode of which TPS is half the sum, longest first."""
    tps: Standing | None
    dimension: Standing | None

    def rows(self) -> list[Row]:
        return [row for near in self.neighbours for row in near.rows()]


@dataclass(frozen=True)
class Atlas(Result):
    """The most frequent words on a plane. All fields but the last have one entry for each."""

    words: tuple[str, ...] = field(repr=False)
    x: tuple[float, ...] = field(repr=False)
    y: tuple[float, ...] = field(repr=False)
    clusters: tuple[int, ...] = field(repr=False)
    ambiguity: tuple[float, ...] = field(repr=False)
    """-1 for a word that is not judged."""
    cluster_names: tuple[str, ...]

    def rows(self) -> list[Row]:
        names = map(self.cluster_names.__getitem__, self.clusters)
        judged = (None if value < 0 else value for value in self.ambiguity)
        return [
            dict(zip(("word", "x", "y", "cluster", "ambiguity"), values, strict=True))
            for values in zip(self.words, self.x, self.y, names, judged, strict=True)
        ]
