import numpy as np
import pytest
from scipy.spatial import KDTree

from polyseme import Client, Failure, InvalidArgumentError, Results
from tests.made import random_matrix, write_vector_file


def test_completions_start_with_the_word_itself_whatever_its_case(client, starter):
    longer = [word for word in starter.words if word.startswith("new_y")]
    assert client.complete(" New Y") == longer[:10]
    assert client.complete("th")[:2] == ["th", "the"]
    assert client.complete("qqqq") == []


def test_a_profile_agrees_with_the_other_calls(client):
    profile = client.profile("Bass")
    assert profile.prediction == client.predict_polysemy("bass")
    assert profile.prediction.senses[0].examples == client.senses("bass").senses[0].examples
    deaths = sorted(client.tps("bass", diagram=True).deaths, reverse=True)
    assert profile.deaths == pytest.approx(deaths, abs=1e-4)
    senses = {near.word: near.sense for near in profile.neighbours}
    for number, sense in enumerate(profile.prediction.senses, 1):
        assert {senses[word] for word in sense.words} == {number}


def test_a_standing_is_the_share_of_the_words_below(starter):
    client = Client()
    others = [one.dimension for one in client.predict_polysemy_batch(starter.words[::20])]
    standing = client.profile("bass").dimension
    assert standing.share_below == pytest.approx(np.mean(np.less(others, standing.value)), abs=0.03)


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
    atlas = client.atlas(3000)
    unit = starter.vectors.unit(np.array([starter.vocabulary.rows[word] for word in atlas.words]))
    nearest = KDTree(places := np.c_[atlas.x, atlas.y]).query(places, 2)[1][:, 1]
    by_chance = (unit @ unit.T).mean()
    assert (unit * unit[nearest]).sum(axis=1).mean() > by_chance + 0.2
    assert atlas.ambiguity[atlas.words.index("bank")] == client.senses("bank").ambiguity
    with pytest.raises(InvalidArgumentError, match="top"):
        client.atlas(10**6)


def test_terms_are_the_ambiguous_words_that_are_no_numbers_or_function_words(client):
    ranked = [one.word for one in Client().ambiguous(16_000) if one.ambiguous]
    terms = [one.word for one in client.ambiguous(300, only_terms=True)]
    assert terms == [word for word in ranked if word in set(terms)]
    left_out = set(ranked) - {one.word for one in Client().ambiguous(16_000, only_terms=True)}
    assert {"we", "zero", "007"} <= left_out
    assert len(left_out) < len(ranked) / 20


def test_results_are_tables_with_a_row_for_each_thing():
    client = Client()
    found = client.predict_polysemy_batch(["bank", "soluton"])
    assert (found, type(found)) == ([client.predict_polysemy("bank"), found[1]], Results)
    table = found.to_pandas()
    assert (list(table.word), table.sense_count[0]) == (["bank", "soluton"], found[0].sense_count)
    assert list(table.error.isna()) == [True, False]
    assert list(client.senses("python").to_pandas().sense) == ["python#1", "python#2", "python#3"]
    assert list(client.neighbours_batch(["a", "b"], 2)[:2].to_pandas().word) == ["a", "a", "b", "b"]


def test_a_notebook_gets_users_text_as_text():
    [failure] = found = Client().senses_batch(["<script>alert(1)</script>"])
    assert isinstance(failure, Failure)
    for shown in (found._repr_html_(), failure._repr_html_()):
        assert "<script" not in shown
        assert "&lt;script&gt;" in shown
    assert "50 of 80 rows" in Client().neighbours("bank", 80)._repr_html_()


def test_maps_of_nearly_one_size_share_their_layout():
    larger, smaller = Client().atlas(3000), Client().atlas(2999)
    assert (smaller.words, smaller.x) == (larger.words[:-1], larger.x[:-1])
