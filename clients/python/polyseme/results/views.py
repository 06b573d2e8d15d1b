"""What the explorer page shows."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row
from polyseme.results.predictions import Prediction


@dataclass(frozen=True)
class NearWord(Result):
    """A neighbour of a profiled word, placed on a plane.

    Attributes:
        word: The neighbour, as the model spells it.
        x: Its coordinate along the neighbours' first principal component.
        y: Its coordinate along the second.
        similarity: Its cosine with the profiled word.
        sense: The number, counted from 1, of the profiled word's sense that it is nearest to. It is
            0 if that word has no senses.
    """

    word: str
    x: float
    y: float
    similarity: float
    sense: int


@dataclass(frozen=True)
class Standing(Result):
    """Where a word's measurement lies among those of the model's frequent words.

    Attributes:
        value: The word's own measurement.
        share_below: The share of those words whose measurement is lower.
        low: Where the histogram of their measurements starts.
        high: Where the histogram ends.
        counts: How many words lie in each of its equal bins. Values beyond its ends count in the
            outer bins.
    """

    value: float
    share_below: float
    low: float
    high: float
    counts: tuple[int, ...] = field(repr=False)


@dataclass(frozen=True)
class Profile(Result):
    """All that the explorer page shows of one word. Its table has a row for each neighbour.

    Attributes:
        prediction: The word's prediction, in which the senses have their shares and examples.
        neighbours: The neighbours of each of its senses, nearest first.
        deaths: Its degree-0 barcode at 50 neighbours, longest first. TPS is half their sum.
        tps: How its TPS compares with other words', or None if the prediction has no TPS.
        dimension: How its local dimension compares, or None if the prediction has none.
    """

    prediction: Prediction
    neighbours: tuple[NearWord, ...] = field(repr=False)
    deaths: tuple[float, ...] = field(repr=False)
    tps: Standing | None
    dimension: Standing | None

    def rows(self) -> list[Row]:
        """Return a row for each neighbour."""
        return [row for near in self.neighbours for row in near.rows()]


@dataclass(frozen=True)
class Atlas(Result):
    """A model's most frequent words on a plane. All fields but the last have an entry for each.

    Attributes:
        words: The words, most frequent first.
        x: Each word's first coordinate, from 0 to 1.
        y: Each word's second coordinate, from 0 to 1.
        clusters: Each word's cluster, as an index into `cluster_names`.
        ambiguity: Each word's ambiguity, from 0 to 1, or -1 if it is not judged.
        cluster_names: Each cluster's name, which is its most central words.
    """

    words: tuple[str, ...] = field(repr=False)
    x: tuple[float, ...] = field(repr=False)
    y: tuple[float, ...] = field(repr=False)
    clusters: tuple[int, ...] = field(repr=False)
    ambiguity: tuple[float, ...] = field(repr=False)
    cluster_names: tuple[str, ...]

    def rows(self) -> list[Row]:
        """Return a row for each word, with its place, its cluster's name and its ambiguity."""
        names = map(self.cluster_names.__getitem__, self.clusters)
        judged = (None if value < 0 else value for value in self.ambiguity)
        return [
            dict(zip(("word", "x", "y", "cluster", "ambiguity"), values, strict=True))
            for values in zip(self.words, self.x, self.y, names, judged, strict=True)
        ]
