"""Groups of words or points, and their places on a map."""

from dataclasses import dataclass, field
from itertools import zip_longest

from polyseme.results.base import Result, Row

_SHOWN_CLUSTERS = 10


@dataclass(frozen=True)
class Cluster(Result):
    """One group of words in a clustering.

    Attributes:
        number: Its number, counted from 1 for the largest cluster.
        name: Its three most central words.
        words: All its words, most central first. A point is listed by its label, or else by its
            number.
        indices: For points, the place in the cloud of each in `words`, counted from 0.
    """

    number: int
    name: str
    words: tuple[str, ...] = field(repr=False)
    indices: tuple[int, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Trial(Result):
    """One setting that the search for a clustering tried, with its scores.

    Noise is scored as one cluster, with silhouettes of −1. All three scores are None if there are
    fewer than two clusters.

    Attributes:
        algorithm: The algorithm's name, such as "ward".
        options: Its settings besides the number of clusters, as text.
        clusters: How many clusters it found.
        noise: How many words it put in no cluster.
        silhouette: The mean silhouette, from −1 to 1. Higher is better.
        davies_bouldin: The Davies–Bouldin index. Lower is better.
        calinski_harabasz: The Caliński–Harabasz index. Higher is better.
    """

    algorithm: str
    options: str
    clusters: int
    noise: int
    silhouette: float | None
    davies_bouldin: float | None
    calinski_harabasz: float | None


@dataclass(frozen=True)
class Member(Result):
    """A word or point, and the cluster that holds it.

    Attributes:
        word: The word, as the model spells it, or the point's label, or else its number.
        cluster: The cluster's number, or None if the word is noise.
        name: The cluster's name, which is empty for noise.
        index: The point's place in its cloud, counted from 0. It is None for a word.
    """

    word: str
    cluster: int | None
    name: str
    index: int | None = None


@dataclass(frozen=True)
class Clustering(Result):
    """A stored grouping of words or points. Its table has a row for each of them.

    Attributes:
        name: The name that it is stored under.
        model: The model that it is stored with, whose words it groups unless it is of points.
        best: The trial with the highest silhouette, which gave the clusters.
        clusters: The clusters, largest first.
        noise: The words that hdbscan put in no cluster.
        unknown: The words that were asked for, and that the model lacks.
        trials: Every setting that the search tried.
        noise_indices: For points, the place in the cloud of each in `noise`, counted from 0.
    """

    name: str
    model: str
    best: Trial
    clusters: tuple[Cluster, ...] = field(repr=False)
    noise: tuple[str, ...] = field(repr=False)
    unknown: tuple[str, ...]
    trials: tuple[Trial, ...] = field(repr=False)
    noise_indices: tuple[int, ...] = field(default=(), repr=False)

    @property
    def members(self) -> list[Member]:
        """Every word or point with its cluster, cluster by cluster, and then the noise."""
        return [
            Member(word, cluster.number or None, cluster.name, index)
            for cluster in (*self.clusters, Cluster(0, "", self.noise, self.noise_indices))
            for word, index in zip_longest(cluster.words, cluster.indices)
        ]

    def rows(self) -> list[Row]:
        """Return a row for each word, with its cluster's number and name."""
        return list(map(_row, self.members))

    def summary(self) -> str:
        """Describe the clustering in one sentence, with its size, algorithm and silhouette."""
        return (
            f"Clustering {self.name}: {len(self.clusters):,} clusters by {self.best.algorithm}, "
            f"with a silhouette of {self.best.silhouette:.3f}."
        )

    def __str__(self) -> str:
        """Show the summary, the ten largest clusters, and any words that the model lacks."""
        lines = [
            f"  {c.number} ({len(c.words):,} {'points' if c.indices else 'words'}): {c.name}"
            for c in self.clusters[:_SHOWN_CLUSTERS]
        ]
        more = ["  …"] * (len(self.clusters) > _SHOWN_CLUSTERS)
        lacking = [f"Not in the model: {', '.join(self.unknown)}"] * bool(self.unknown)
        return "\n".join([self.summary(), *lines, *more, *lacking])


@dataclass(frozen=True)
class ClusteringSummary(Result):
    """A stored clustering, as `clusterings` lists it.

    Attributes:
        name: The name that it is stored under.
        words: How many words it groups.
        algorithm: The algorithm of its best trial.
        clusters: How many clusters it has.
        silhouette: Its mean silhouette, from −1 to 1.
    """

    name: str
    words: int
    algorithm: str
    clusters: int
    silhouette: float


@dataclass(frozen=True)
class Place(Result):
    """The coordinates of a word or point in a projection.

    Attributes:
        word: The word, as the model spells it, or the point's label if it has one.
        x: Its first coordinate.
        y: Its second coordinate.
        z: Its third coordinate, or None in two dimensions.
        index: The point's place in its cloud, counted from 0. It is None for a word.
    """

    word: str
    x: float
    y: float
    z: float | None
    index: int | None = None


@dataclass(frozen=True)
class Projection(Result):
    """Words or points placed in two or three dimensions. Its table has a row for each.

    Attributes:
        method: The method that placed them, "pca" or "umap".
        places: The place of each word.
        unknown: The words that were asked for, and that the model lacks.
    """

    method: str
    places: tuple[Place, ...] = field(repr=False)
    unknown: tuple[str, ...]

    def rows(self) -> list[Row]:
        """Return a row for each word, with its coordinates."""
        return list(map(_row, self.places))


@dataclass(frozen=True)
class Picture(Result):
    """A plot that has been drawn.

    Attributes:
        file: The path of the saved picture. In a `Job`, it is the file's id in the store.
        unknown: The words that were asked for, and that the model lacks.
        note: What could not be shown as it was given, such as letters that no font has.
    """

    file: str
    unknown: tuple[str, ...]
    note: str = ""


def _row(result: Member | Place) -> Row:
    """Return a result's fields as a table's row. That of a word has no `index`."""
    return {key: value for key, value in vars(result).items() if (key, value) != ("index", None)}
