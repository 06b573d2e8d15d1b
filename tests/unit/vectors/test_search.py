import multiprocessing
import shutil

import numpy as np
import pytest
from gensim.models import KeyedVectors

from polyseme import UnknownWordError
from polyseme_services.geometry.neighbourhood import neighbourhoods
from polyseme_services.vectors import model as model_module
from polyseme_services.vectors import scann_index
from polyseme_services.vectors.matrix import Vectors
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import analogy, neighbours
from polyseme_services.vectors.scann_index import scann_available
from polyseme_services.vectors.search import ExactSearch
from polyseme_services.vectors.vocabulary import Vocabulary
from tests.made import model_of, random_matrix

needs_scann = pytest.mark.skipif(not scann_available(), reason="ScaNN has no wheel here")


@pytest.fixture(scope="module")
def indexed(starter, tmp_path_factory):
    """Real vectors with some duplicates, in a folder that was moved after it was indexed."""
    folder = tmp_path_factory.mktemp("indexed")
    matrix = starter.vectors.matrix[:12_000].copy()
    matrix[:5] = matrix[0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model_module, "MOST_WORDS_WITHOUT_INDEX", 0)
        patch.setattr(scann_index, "_WORDS_IN_A_PART", 5_000)
        model_of(folder / "built", starter.words[:12_000], matrix)
    return Model(shutil.move(folder / "built", folder / "moved"), "indexed")


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_and_analogies_equal_gensims(seed):
    vectors = Vectors(random_matrix(200, seed=seed))
    search, oracle = ExactSearch(vectors), KeyedVectors(16)
    oracle.add_vectors(list(range(200)), vectors.matrix)
    [near] = neighbours(vectors, search, np.array([7]), 20)
    assert list(near) == [row for row, _ in oracle.most_similar([7], topn=20)]
    rows, similarities = zip(*oracle.most_similar([2, 3], [1], topn=5), strict=True)
    np.testing.assert_allclose(
        analogy(vectors, search, [1, 2, 3], 5), [rows, similarities], atol=1e-5
    )


@needs_scann
def test_scann_finds_nearly_all_of_the_exact_neighbours(indexed):
    assert (indexed.search().name, indexed.search(exact=True).name) == ("scann", "exact")
    rows = np.arange(0, 12_000, 60)
    found, exact = (
        neighbours(indexed.vectors, indexed.search(e), rows, 250) for e in (False, True)
    )
    assert np.mean([np.isin(a, b) for a, b in zip(found, exact, strict=True)]) >= 0.98
    assert not (found == rows[:, None]).any()


@needs_scann
def test_a_word_has_the_same_neighbours_alone_as_in_a_batch(indexed):
    rows = np.arange(100, 12_000, 500)
    alone = [neighbours(indexed.vectors, indexed.search(), row[None], 50)[0] for row in rows]
    assert np.array_equal(alone, neighbours(indexed.vectors, indexed.search(), rows, 50))


@needs_scann
def test_a_forked_process_can_search(indexed):
    search = indexed.search()
    for row in range(50):  # So that every thread has started.
        search.nearest(query := indexed.vectors.unit(np.array([row])), 5)
    child = multiprocessing.get_context("fork").Process(target=search.nearest, args=(query, 5))
    child.start()
    child.join(30)
    code = child.exitcode
    child.kill()
    assert code == 0


@needs_scann
@pytest.mark.parametrize("k", [2000, 11_999])
def test_scann_gives_as_many_neighbours_as_are_asked_for(indexed, k):
    [found] = neighbours(indexed.vectors, indexed.search(), np.array([9]), k)
    assert len(set(found) - {9}) == k


@needs_scann
def test_an_indexed_model_opens_where_scann_is_missing(indexed, monkeypatch):
    monkeypatch.setattr(model_module, "scann_available", lambda: False)
    assert Model(indexed.folder, "indexed").search().name == "exact"


@needs_scann
def test_an_index_of_format_1_opens(starter, tmp_path):
    from scann import scann_ops_pybind

    model = model_of(tmp_path / "old", starter.words[:2000], starter.vectors.matrix[:2000])
    (model.folder / "index").mkdir()
    builder = scann_ops_pybind.builder(model.vectors.unit(slice(None)), 10, "dot_product")
    builder.tree(45, 45, spherical=True).score_ah(dimensions_per_block=2).reorder(100)
    builder.build().serialize(str(model.folder / "index"), relative_path=True)
    found, exact = (
        neighbours(model.vectors, model.search(e), np.arange(9), 10) for e in (False, True)
    )
    assert (model.search().name, found.tolist()) == ("scann", exact.tolist())


def test_a_neighbourhood_looks_past_duplicates_of_its_word():
    matrix = random_matrix(100)
    matrix[:40] = matrix[0] * np.arange(1, 41)[:, None]
    vectors = Vectors(matrix)
    [found] = neighbourhoods(vectors, ExactSearch(vectors), np.array([3]), 10)
    assert list(found.rows) == list(
        40 + np.argsort(-vectors.unit(slice(40, None)) @ matrix[0])[:10]
    )


def test_quantised_vectors_keep_their_direction_and_length(tmp_path):
    vectors = Vectors(random_matrix(50, 300))
    vectors.save(tmp_path, quantise=True)
    loaded = Vectors.load(tmp_path)
    assert (loaded.unit(slice(None)) * vectors.unit(slice(None))).sum(axis=1).min() > 0.9999
    assert loaded.lengths == pytest.approx(vectors.lengths, rel=0.005)


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("Apple", "Apple"),
        (" Apple", "Apple"),
        ("APPLE", "apple"),
        ("paris", "Paris"),
        ("new york", "New_York"),
        ("cafe\u0301", "café"),
    ],
)
def test_the_closest_spelling_is_found_in_a_cased_model(typed, word):
    vocabulary = Vocabulary(["Apple", "apple", "Paris", "PARIS", "New_York", "café"], "m")
    assert vocabulary.words[vocabulary.find(typed)] == word


def test_nothing_is_suggested_for_a_word_like_no_other():
    with pytest.raises(UnknownWordError, match=r'^"zebra" is not in model "m"\.$'):
        Vocabulary(["apple"], "m").find("zebra")
