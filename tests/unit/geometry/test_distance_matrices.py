"""A distance matrix is recognised however it is written, and measured as its points are."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

from polyseme import BadFileError, InvalidArgumentError
from polyseme_services.geometry.points.reading import read_cloud
from tests.made import random_matrix, source_of

POINTS = random_matrix(60, 3).astype(float)
MATRIX = cdist(POINTS, POINTS)


def lines(rows, separator=",", end=""):
    return "".join(separator.join(map(str, row)) + end + "\n" for row in rows)


def layouts(matrix, names):
    """Each way to write a matrix, with the labels that it carries."""
    rows, ids = matrix.tolist(), [str(100 + 7 * n) for n in range(len(matrix))]
    lower = [row[:n] for n, row in enumerate(rows)]
    frame, below = pd.DataFrame(matrix, names, names), np.tri(len(matrix), k=-1, dtype=bool)
    yield lines(rows), []
    yield lines(np.tril(matrix), " "), []
    yield lines(np.triu(matrix), "\t"), []
    yield lines(lower, end=","), []
    yield lines(lower, ";").replace(".", ","), []
    yield lines([[*row, 0] for row in lower], " "), []
    yield lines([[*row, 2e-16] for row in lower]), []
    yield lines(row[n + 1 :] for n, row in enumerate(rows)), []
    yield (
        lines([[len(rows)], *([name, *row] for name, row in zip(names, lower, strict=True))], " "),
        names,
    )
    yield (
        lines([[len(rows)], *([name, *row] for name, row in zip(names, rows, strict=True))], " "),
        names,
    )
    yield frame.to_csv(), names
    yield frame[names[::-1]].to_csv(), names
    yield frame.to_csv(index=False), names
    yield frame.to_csv(sep=" ", index_label=False, quoting=2), names
    yield frame.where(below).to_csv(), names
    yield frame.where(below.T).to_csv(na_rep="NA"), names
    yield pd.DataFrame(matrix).to_csv(), []
    yield pd.DataFrame(matrix).to_csv(index=False), []
    yield pd.DataFrame(matrix).where(below).to_csv(), []
    yield pd.DataFrame(matrix, ids, ids).to_csv(), ids
    yield pd.DataFrame(matrix, ids, ids).to_csv(index=False), ids


@pytest.mark.parametrize("count", [4, 5, 9, 60])
def test_every_layout_gives_the_matrix_and_its_labels(tmp_path, count):
    matrix = MATRIX[-count:, -count:].round(3)
    for text, labels in layouts(matrix, [f"city{n}" for n in range(count)]):
        cloud = read_cloud(source_of(tmp_path, text))
        assert (cloud.is_distances, cloud.labels) == (True, labels), text[:200]
        assert cloud.values.tolist() == matrix.tolist()


def test_a_missing_distance_is_never_taken_for_zero(tmp_path):
    gapped = pd.DataFrame(MATRIX).mask(MATRIX[MATRIX > 0].min() == MATRIX)
    with pytest.raises(BadFileError, match='"NA" is not a number'):
        read_cloud(source_of(tmp_path, gapped.to_csv(na_rep="NA")))


def test_rounding_may_spoil_the_symmetry_and_the_diagonal(tmp_path):
    noisy = MATRIX + random_matrix(60, 60) * 1e-4
    cloud = read_cloud(source_of(tmp_path, lines(noisy)))
    assert cloud.is_distances
    assert cloud.values == pytest.approx(MATRIX, abs=1e-3)


@pytest.mark.parametrize(
    "rows",
    [
        random_matrix(6, 6),
        np.eye(5),
        [[0, 1], [1, 0]],
        [[0, 0, 0], [1, 0, 0], [1, 1, 0]],
        [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]],
    ],
)
def test_other_squares_are_coordinates(tmp_path, rows):
    source = source_of(tmp_path, lines(rows))
    assert not read_cloud(source).is_distances
    with pytest.raises(BadFileError, match="is no distance matrix"):
        read_cloud(source, "distances")


@pytest.mark.parametrize(
    ("rows", "message"),
    [(MATRIX + np.triu(MATRIX), "Make it symmetric"), (MATRIX * (MATRIX < 2), "are 0 apart")],
)
def test_what_is_nearly_a_distance_matrix_is_not_guessed_at(client, rows, message):
    with pytest.raises(BadFileError, match=f'{message}.*read_as="coordinates"'):
        client.diagram_points(rows)


def test_a_matrix_is_measured_as_its_points_are(client):
    estimators = {"estimator": ["mle", "twonn"]}
    calls = [
        lambda given: [bar.death for bar in client.diagram_points(given).bars],
        lambda given: [r.longest for r in client.gad_points(given, neighbours=(5, 25))],
        lambda given: [r.longest for r in client.gad_points(given, inner=1, outer=2)],
        lambda given: [r.dimension for r in client.dimension_points(given, 10, **estimators)],
        lambda given: [r.dimension for r in client.global_dimension_points(given, 9, **estimators)],
        lambda given: pdist([(p.x, p.y) for p in client.project_points(given).places]),
        lambda given: [t.silhouette for t in client.cluster_points(given).trials],
    ]
    for call in calls:
        assert call(MATRIX) == pytest.approx(call(POINTS), rel=1e-5)
    assert calls[0](pd.DataFrame(MATRIX).iloc[:, ::-1]) == calls[0](MATRIX)
    assert calls[0]([row[:n] for n, row in enumerate(MATRIX)]) == calls[0](MATRIX)


def test_what_needs_coordinates_is_refused_until_the_rows_are_called_so(client):
    calls = [
        client.tps_points,
        lambda *given, **how: client.dimension_points(*given, estimator="lpca", **how),
        lambda *given, **how: client.cluster_points(*given, algorithm="gmm", clusters=2, **how),
        lambda *given, **how: client.diagram_points(*given, unit=True, **how),
    ]
    for call in calls:
        with pytest.raises(InvalidArgumentError, match=r"needs coordinates.*read_as"):
            call(MATRIX)
        assert call(MATRIX, read_as="coordinates")
