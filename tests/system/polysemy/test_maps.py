"""Maps of a model's vocabulary."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from polyseme import Client, InvalidArgumentError
from tests.made import random_matrix, write_vector_file

pytestmark = pytest.mark.usefixtures("inline_tasks")


@pytest.mark.parametrize(("words", "distinct"), [(2, 2), (150, 150), (600, 2)])
def test_a_model_of_bare_vectors_has_profiles_and_a_map(tmp_path, name, words, distinct):
    matrix = np.resize(random_matrix(distinct), (words, 16))
    file = write_vector_file(tmp_path / "v", [f"w{n}" for n in range(words)], matrix)
    (client := Client()).import_vectors(file, name, vectors_only=True)
    profile, atlas = client.profile("w0", model=name), client.atlas(model=name)
    assert {near.sense for near in profile.neighbours} == {0}
    assert (profile.tps is None) == (words == 2)
    assert (len(atlas.words), set(atlas.ambiguity)) == (words, {-1})
    assert all(0 <= value <= 1 for value in atlas.x + atlas.y)


def test_words_that_are_near_on_the_map_are_similar(client, starter):
    atlas = client.atlas(2000)
    unit = starter.vectors.unit(np.array([starter.vocabulary.rows[word] for word in atlas.words]))
    nearest = KDTree(places := np.c_[atlas.x, atlas.y]).query(places, 2)[1][:, 1]
    by_chance = (unit @ unit.T).mean()
    assert (unit * unit[nearest]).sum(axis=1).mean() > by_chance + 0.2
    assert atlas.ambiguity[atlas.words.index("bank")] == client.senses("bank").ambiguity
    with pytest.raises(InvalidArgumentError, match="top"):
        client.atlas(10**6)


def test_maps_of_nearly_one_size_share_their_layout():
    larger, smaller = Client().atlas(2000), Client().atlas(1999)
    assert (smaller.words, smaller.x) == (larger.words[:-1], larger.x[:-1])
