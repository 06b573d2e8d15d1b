import zlib
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from polyseme import Client
from polyseme_services.polysemy.counts.folds import TEST_FOLD, family_folds
from polyseme_services.polysemy.counts.predictor import ANSWER_FIELDS
from polyseme_services.polysemy.counts.scores import score_predictions
from polyseme_services.senses.dictionary import wordnet


def test_the_reported_scores_are_those_of_the_served_predictions(starter):
    held_out = np.array(starter.words)[family_folds(starter.words, "en") == TEST_FOLD]
    senses = {word: count for word in held_out.tolist() if (count := wordnet.sense_count(word))}
    served = Client().predict_polysemy_batch(senses)
    table = np.array([[getattr(found, name) for name in ANSWER_FIELDS[:4]] for found in served])
    measured = score_predictions(table, np.array(list(senses.values())))
    assert asdict(Client().evaluate()[0]) == pytest.approx(
        {"predictor": "predictor", **measured}, abs=1e-3
    )


def test_it_meets_its_targets():
    scores = Client().evaluate()[0]
    assert scores.pearson_r >= 0.75
    assert scores.auc >= 0.83
    assert scores.calibration_error <= 0.03
    assert 0.75 <= scores.coverage <= 0.85


def test_the_model_card_has_its_scores(starter):
    card = (starter.folder / "MODEL_CARD.md").read_text(encoding="utf-8")
    for row in Client().evaluate():
        assert f"{row.auc:.3f} | {row.calibration_error:.3f} | {row.coverage:.1%}" in card


def test_it_leaves_room_for_the_rest_in_a_wheel_of_80_megabytes(starter):
    files = filter(Path.is_file, starter.folder.rglob("*"))
    # The fastest level of compression gives an upper bound.
    assert sum(len(zlib.compress(file.read_bytes(), 1)) for file in files) <= 72e6
