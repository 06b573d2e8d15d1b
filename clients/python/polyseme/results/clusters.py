"""Groups of words, and their places on a map."""

from dataclasses import dataclass, field

from polyseme.results.base import Result, Row

_SHOWN = 10


@dataclass(frozen=True)
class Cluster(Result):
    number: int
    """From 1, for the largest."""
    name: str
    """Its most central words."""
    words: tuple[str, ...] = field(repr=False)
    """Most central first."""


@dataclass(frozen=True)
class Trial(Result):
    """One setting of a search. Its noise is scored as one cluster, with silhouettes of −1."""

    algorithm: str
    options: str
    clusters: int
    noise: int
    silhouette: float | None
    davies_bouldin: float | None
    calinski_harabasz: float | None
    """All three are None without two clusters."""


@dataclass(frozen=True)
class Member(Result):
    word: str
    cluster: int | None
    """None for noise."""
    name: str
    """The cluster's."""


@dataclass(frozen=True)
class Clustering(Result):
    name: str
    """By which it is stored."""
    model: str
    best: Trial
    clusters: tuple[Cluster, ...] = field(repr=False)
    noise: tuple[str, ...] = field(repr=False)
    """The words that hdbscan put in no cluster."""
    unknown: tuple[str, ...]
    """The words that the model lacks."""
    trials: tuple[Trial, ...] = field(repr=False)

    @property
    def members(self) -> list[Member]:
        """Cluster by cluster, and then the noise."""
        found = [Member(word, c.number, c.name) for c in self.clusters for word in c.words]
        return found + [Member(word, None, "") for word in self.noise]

    def rows(self) -> list[Row]:
        return [dict(vars(member)) for member in self.members]

    def summary(self) -> str:
        return (
            f"Clustering {self.name}: {len(self.clusters):,} clusters by {self.best.algorithm}, "
            f"with a silhouette of {self.best.silhouette:.3f}."
        )

    def __str__(self) -> str:
        lines = [f"  {c.number} ({len(c.words):,} words): {c.name}" for c in self.clusters[:_SHOWN]]
        more = ["  …"] * (len(self.clusters) > _SHOWN)
        lacking = [f"Not in the model: {', '.join(self.unknown)}"] * bool(self.unknown)
        return "\n".join([self.summary(), *lines, *more, *lacking])


@dataclass(frozen=True)
class ClusteringSummary(Result):
    name: str
    words: int
    algorithm: str
    clusters: int
    silhouette: float


@dataclass(frozen=True)
class Place(Result):
    word: str
    x: float
    y: float
    z: float | None


@dataclass(frozen=True)
class Projection(Result):
    method: str
    places: tuple[Place, ...] = field(repr=False)
    unknown: tuple[str, ...]
    """The words that the model lacks."""

    def rows(self) -> list[Row]:
        return [dict(vars(place)) for place in self.places]


@dataclass(frozen=True)
class Picture(Result):
    file: str
    """Its path once it is saved, and in a `Job` its id in the store."""
    unknown: tuple[str, ...]
    """The words that the model lacks."""
