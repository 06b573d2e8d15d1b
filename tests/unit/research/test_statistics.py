import numpy as np
import pytest
from scipy.stats import mannwhitneyu, pearsonr
from sklearn.metrics import roc_auc_score

from polyseme_services.polysemy.counts.distribution import SenseDistribution, likeliest_shape
from polyseme_services.polysemy.counts.morphology import learn_rules, longer_form, shorter_form
from polyseme_services.polysemy.counts.scores import auc, score_predictions


@pytest.mark.parametrize("shape", [1, 4])
def test_intervals_cover_four_fifths_of_simulated_counts(shape):
    random = np.random.default_rng(shape)
    probability, beyond_two = random.uniform(0.05, 0.99, 20_000), random.gamma(2, 2, 20_000)
    further = 1 + random.negative_binomial(shape, shape / (shape + beyond_two))
    senses = 1 + (random.random(20_000) < probability) * further
    mean = 1 + probability * (1 + beyond_two)
    assert likeliest_shape(probability, mean, senses) == pytest.approx(shape, rel=0.15)
    low, high = SenseDistribution(probability, mean, shape).interval()
    assert ((low <= senses) & (senses <= high)).mean() == pytest.approx(0.8, abs=0.03)
    assert ((low >= 1) & (low <= mean) & (mean <= high)).all()


def test_r_and_auc_equal_the_libraries():
    random = np.random.default_rng(0)
    senses = random.integers(1, 5, 200)
    predictions = (random.random((200, 4)) * senses[:, None] / 4).round(1)
    found = score_predictions(predictions, senses)
    assert found["pearson_r"] == pytest.approx(pearsonr(predictions[:, 1], senses).statistic)
    assert found["auc"] == pytest.approx(roc_auc_score(senses > 1, predictions[:, 0]))
    one, several = predictions[senses == 1, 0], predictions[senses > 1, 0]
    assert found["auc"] == pytest.approx(mannwhitneyu(several, one)[0] / len(one) / len(several))


@pytest.mark.parametrize("senses", [[1, 1, 1], [2, 2, 2]])
def test_r_and_auc_are_none_if_all_the_words_have_the_same_count(senses):
    found = score_predictions(np.arange(12).reshape(3, 4) / 12, np.array(senses))
    assert (found["pearson_r"], found["auc"]) == (None, None)


def test_auc_is_none_if_a_score_is_missing():
    assert auc(np.array([0.1, np.nan, 0.9]), np.array([False, True, True])) is None


def test_calibration_and_coverage_by_hand():
    predictions = np.array([[0.25, 1, 1, 1]] * 2 + [[0.95, 3, 2, 4]] * 2)
    found = score_predictions(predictions, np.array([1, 2, 4, 5]))
    assert found["calibration_error"] == pytest.approx((0.25 + 0.05) / 2)
    assert found["coverage"] == 0.5


def test_english_endings_are_learned_from_the_vocabulary(starter):
    rules = learn_rules(starter.words)
    assert {("", "s"), ("", "ed"), ("e", "ing"), ("y", "ies")} <= set(rules)
    assert ("s", "ed") not in rules


@pytest.mark.parametrize(
    ("short", "rule", "long"),
    [
        ("run", ("", "ing"), "running"),
        ("make", ("e", "ing"), "making"),
        ("bank", ("", "s"), "banks"),
    ],
)
def test_rules_lead_both_ways(short, rule, long):
    assert longer_form(short, rule, {long}) == long
    assert shorter_form(long, rule, {short}) == short
    assert longer_form(short, rule, set()) == shorter_form(long, rule, set()) == ""
