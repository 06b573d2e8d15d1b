"""The calls that group a user's own points, and draw them."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Unpack

from polyseme.arguments import Sizes, as_list, items_of
from polyseme.client.base.points import PointConnection, PointOptions, Points
from polyseme.client.clusters import ClusterCalls, mark_fields, pair_fields
from polyseme.files import PathLike
from polyseme.results.clusters import Clustering, Picture, Projection
from polyseme.settings import MODEL
from polyseme.v1 import clustering_pb2 as pb


class PointClusterCalls(ClusterCalls, PointConnection):
    """The methods of `Client` that cluster a cloud of points, and draw maps of it."""

    def cluster_points(
        self,
        points: Points,
        *,
        clusters: Sizes = None,
        algorithm: str | Iterable[str] = (),
        preset: str = "",
        seed: int = 0,
        name: str = "",
        model: str = MODEL,
        replace: bool = False,
        **options: Unpack[PointOptions],
    ) -> Clustering:
        """Group points, and store them with the clustering that has the best silhouette.

        Points are compared by Euclidean distance or, with `unit`, as words are. Every method that
        takes a stored clustering takes the result, such as `plot_map` and `export_clustering`.

        Args:
            points: 3 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. It may be a distance matrix.
            clusters: The number of clusters, or the numbers to choose from, such as `range(5, 21)`.
                By default the search goes up to four fifths of the points.
            algorithm: One or several of the names that `cluster` takes, with the same default.
                "kmeans", "minibatch" and "gmm" take no distance matrix.
            preset: "default" if empty, or "thesis" to search the grid of the thesis's table 3.6.
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.
            name: The name to store it under. By default a name is made from the points and the
                request, and the same request is answered from the store.
            model: The model among whose clusterings it is stored, "starter" by default.
            replace: Whether to replace a clustering of that name. False by default.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            The clusters, largest first, and the scores of every setting that was tried.

        Raises:
            BadFileError: The points or their labels cannot be read.
            InvalidArgumentError: A setting is out of range, or an algorithm needs coordinates.
            AlreadyExistsError: The name is taken, and `replace` is not set.
            MissingDataError: An algorithm's library is not installed.

        Examples:
            >>> points = {"a": [0, 0], "b": [0, 1], "c": [9, 9], "d": [9, 8], "e": [8, 9]}
            >>> [sorted(one.words) for one in Client().cluster_points(points).clusters]
            [['c', 'd', 'e'], ['a', 'b']]
        """
        search = {"clusters": as_list(clusters), "algorithms": as_list(algorithm), "preset": preset}
        values = {"seed": seed, "name": name, "model": model, "replace": replace, **search}
        return self._run_on_points(pb.ClusterWordsRequest, points, options, **values)

    def project_points(
        self,
        points: Points,
        *,
        dimensions: int = 2,
        method: str = "",
        seed: int = 0,
        **options: Unpack[PointOptions],
    ) -> Projection:
        """Give points coordinates in two or three dimensions, for a plot of your own.

        Args:
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. It may be a distance matrix.
            dimensions: 2 (the default) or 3.
            method: "pca", or "umap", which needs 10 points. The default is "pca" for up to 500
                points or for points that have no more than `dimensions`, and otherwise "umap".
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            The place of each point, in order.

        Raises:
            BadFileError: The points or their labels cannot be read.
            InvalidArgumentError: A setting is out of range.
        """
        view = {"dimensions": dimensions, "method": method, "seed": seed}
        return self._run_on_points(pb.ProjectWordsRequest, points, options, **view)

    def plot_map_points(
        self,
        path: PathLike,
        points: Points,
        *,
        colour: Mapping[Any, str] | Mapping[Any, float] | None = None,
        pairs: Iterable[tuple[Any, Any]] = (),
        dimensions: int = 2,
        method: str = "",
        seed: int = 0,
        replace: bool = False,
        **options: Unpack[PointOptions],
    ) -> Picture:
        """Draw a labelled map of points, and save it as a picture.

        Args:
            path: Where to save the picture. The name ends in .png or .svg.
            points: 2 to 100,000 points with at least two coordinates each: an array, a DataFrame,
                rows of numbers, or the path of a file of points. It may be a distance matrix.
            colour: A mapping from the points' labels, or their numbers from 0, to the names of
                groups or else to scores. By default, labels that many points share are the groups.
            pairs: Up to 1,000 pairs of labels or numbers to join with arrows, in 2 dimensions only.
            dimensions: 2 (the default) or 3.
            method: "pca" or "umap", as for `project_points`.
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.
            replace: Whether to overwrite a file that exists. False by default.
            **options: `labels`, `label_column`, `unit` and `read_as`, as in `PointOptions`.

        Returns:
            The saved picture's path, and the names in `colour` and `pairs` that no point has.

        Raises:
            BadFileError: The points or their labels cannot be read, or the file cannot be written.
            InvalidArgumentError: The file's name has another ending, or a setting is out of range.
            AlreadyExistsError: The file exists, and `replace` is not set.
        """
        marks = [mark | {"word": str(mark["word"])} for mark in mark_fields(colour)]
        ends = [
            {end: str(name) for end, name in pair_fields(pair).items()}
            for pair in items_of("pairs", pairs)
        ]
        view = {"dimensions": dimensions, "method": method, "seed": seed}
        run = partial(self._run_on_points, pb.DrawMapRequest, points, options)
        return self._draw(run, path, replace, marks=marks, pairs=ends, **view)
