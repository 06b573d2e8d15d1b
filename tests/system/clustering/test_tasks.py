"""Clustering and projection whose work is spread over tasks."""

from sklearn.metrics import silhouette_score

from polyseme import (
    Client,
)
from tests.conftest import in_process_and_on_ray
from tests.made import blobs, invented_words, write_vector_file

GROUPS = [
    {"monday", "tuesday", "friday", "saturday"},
    {"violin", "cello", "flute", "oboe"},
    {"new_york", "chicago", "boston"},
]
WORDS = sorted(set().union(*GROUPS))


@in_process_and_on_ray
def test_a_grid_runs_on_the_workers_and_the_best_silhouette_wins(client):
    found = client.cluster(WORDS, algorithm=["single", "kmedoids", "gmm"], clusters=[2, 3, 6])
    assert (len(found.trials), len(found.clusters)) == (9, 3)


def test_umap_on_ray_keeps_groups_apart(gateway, tmp_path, name):
    points, truth = blobs(each=130)
    words, client = invented_words(520), Client(gateway.grpc)
    client.import_vectors(write_vector_file(tmp_path / "v", words, points), name, vectors_only=True)
    found = client.project(words, model=name)
    assert (found.method, [place.word for place in found.places]) == ("umap", words)
    assert silhouette_score([(place.x, place.y) for place in found.places], truth) > 0.7
