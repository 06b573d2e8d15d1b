import numpy as np
import pytest

from polyseme_services.polysemy.counts.fitting import write_predictor
from polyseme_services.polysemy.counts.folds import family_folds
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.polysemy.counts.predictor import ANSWER_FIELDS, Predictor
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.work import silent
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.topology.measurements import cached_measure
from tests.made import invented_words, model_of, random_matrix


def answers(model, folder):
    found = Predictor(model, folder).predict(np.arange(len(model)))
    return np.array([[fields.get(name, np.nan) for name in ANSWER_FIELDS] for fields in found])


def fit(model, folder, senses=None, **options):
    write_predictor(
        folder,
        model,
        senses and LabelTable("table", senses, []),
        cached_measure(model),
        silent,
        **options,
    )
    return answers(model, folder)


def scores(folder):
    return {row["predictor"]: row for row in read_manifest(folder)["scores"]}


@pytest.fixture(scope="module")
def english(starter, tmp_path_factory):
    """The starter's most frequent words, with shorter vectors."""
    matrix = starter.vectors.matrix[:1500, :40]
    return model_of(tmp_path_factory.mktemp("english"), starter.words[:1500], matrix, "en")


@pytest.fixture(scope="module")
def fitted(english):
    return fit(english, english.folder / "fitted")


def test_the_predictor_beats_frequency(english, fitted):
    found = scores(english.folder / "fitted")
    assert found["predictor"]["pearson_r"] > found["frequency alone"]["pearson_r"] + 0.15


def test_no_prediction_depends_on_the_labels_of_its_own_family(english, fitted, tmp_path):
    folds = family_folds(english.words, "en")
    own = folds == folds[english.words.index("game")]
    assert own[english.words.index("games")]
    senses = {
        word: 60 if changed else count
        for word, changed in zip(english.words, own, strict=True)
        if (count := wordnet.sense_count(word))
    }
    refitted = fit(english, tmp_path, senses)
    assert np.array_equal(refitted[own], fitted[own], equal_nan=True)
    assert np.abs(refitted[~own, 1] - fitted[~own, 1]).mean() > 1


def test_a_word_that_is_not_stored_is_computed_to_the_same_answer(english, fitted, tmp_path):
    partly_stored = fit(english, tmp_path, stored_words=10)
    computed = np.setdiff1d(np.arange(len(english)), np.load(tmp_path / "answers.npz")["rows"])
    assert len(computed) > 50
    # The two fits differ a little, since features are scaled over the stored words.
    assert np.corrcoef(partly_stored[computed, 1], fitted[computed, 1])[0, 1] > 0.9
    with np.load(tmp_path / "answers.npz") as file:
        stored = dict(file)
    np.savez(
        tmp_path / "answers.npz", **stored | {key: stored[key][:1] for key in ("rows", "answers")}
    )
    same = np.isclose(answers(english, tmp_path), partly_stored, atol=1e-3, equal_nan=True).all(
        axis=1
    )
    assert same.mean() > 0.99  # Rounding can tip a word over a tree's threshold.


def test_it_holds_up_on_shuffled_cased_unit_vectors(english, fitted, tmp_path):
    order = np.random.default_rng(0).permutation(len(english))
    words = [english.words[row].title() if row % 3 == 0 else english.words[row] for row in order]
    fit(model_of(tmp_path, words, english.vectors.unit(order), "en"), tmp_path / "fitted")
    clean, messy = scores(english.folder / "fitted"), scores(tmp_path / "fitted")
    assert messy["predictor"]["pearson_r"] > clean["predictor"]["pearson_r"] - 0.1


def test_random_labels_and_duplicate_vectors_give_no_confidence_and_no_nan(tmp_path):
    words, matrix = invented_words(600), random_matrix(600)
    matrix[:550] = matrix[0]
    senses = dict(zip(words, np.random.default_rng(0).choice([1, 3], 600).tolist(), strict=True))
    model = model_of(tmp_path, words, matrix)
    found = fit(model, tmp_path / "fitted", senses)
    assert np.isfinite(found[:, :4]).all()
    assert np.abs(found[:, 0] - 0.5).mean() < 0.1
    [fields] = Predictor(model, tmp_path / "fitted").predict(np.array([599]))
    assert "little better than chance" in fields["note"]
