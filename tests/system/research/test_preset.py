"""The thesis's features and models, and studies of small models."""

import csv
import json
import re

import numpy as np
import pytest
from pyarrow import parquet

from polyseme import (
    AlreadyExistsError,
    Client,
    InvalidArgumentError,
    MissingDataError,
    UnknownWordError,
)
from tests.made import crossing_planes, invented_words, random_matrix, write_vector_file

pytestmark = pytest.mark.usefixtures("inline_tasks")


def test_the_194_features_are_the_services_own_answers(client, tmp_path):
    path = client.export_features(tmp_path / "f.parquet", ["Bank", "bank"], features="thesis")
    [row] = parquet.read_table(path).to_pylist()
    assert (row.pop("word"), len(row)) == ("bank", 194)
    tps, gad = client.tps("bank", 130), Client().gad("bank", neighbours=(150, 1250))
    assert (row["tps_130"], row["std_death_130"]) == pytest.approx((tps.tps, tps.std_death), 1e-4)
    assert row["tle_150"] == pytest.approx(
        client.dimension("bank", 150, estimator="tle").dimension, 1e-4
    )
    assert row[f"gad_{gad.kind}_150_1250"] == 1
    assert sum(value for name, value in row.items() if name.startswith("gad")) == 23


def test_a_csv_keeps_words_as_text_and_leaves_out_what_a_small_model_lacks(tmp_path, name):
    words = ["=1+1", 'a"b,c', *invented_words(58)]
    Client().import_vectors(write_vector_file(tmp_path / "v", words, random_matrix(60)), name)
    path = Client().export_features(tmp_path / "f.csv", features="full", model=name)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert {row["word"] for row in rows} == {"'=1+1", *words[1:]}
    assert (len(rows[0]), rows[0]["tps_60"], float(rows[0]["tps_50"]) > 0) == (241, "", True)


def test_bad_exports_are_refused_before_any_work(tmp_path):
    with pytest.raises(InvalidArgumentError, match=r"\.parquet or \.csv"):
        Client().export_features(tmp_path / "f.xlsx")
    with pytest.raises(UnknownWordError):
        Client().export_features(tmp_path / "f.csv", ["soluton"])
    assert not list(tmp_path.iterdir())


def test_the_thesis_preset_learns_what_geometry_tells_and_leaves_the_default(shaped):
    client, (model, folder, words) = Client(), shaped
    usual = client.predict_polysemy(words[0], model=model)
    with pytest.raises(MissingDataError, match="--preset thesis"):
        client.predict_polysemy(words[0], model=model, preset="thesis")
    client.fit(model, labels=folder / "labels.csv", preset="thesis", sample=300)

    found = client.predict_polysemy_batch(words[:24], model=model, preset="thesis")
    assert [round(result.sense_count) for result in found] == [1, 3] * 12
    assert [result.probability > 0.5 for result in found] == [False, True] * 12
    preset, _, constant = client.evaluate(model=model, preset="thesis")
    assert (preset.auc, constant.auc) == (1, 0.5)
    assert client.predict_polysemy(words[0], model=model) == usual
    with pytest.raises(AlreadyExistsError):
        client.fit(model, labels=folder / "labels.csv", preset="thesis")


def test_a_model_agrees_with_its_own_rotation(tmp_path, name):
    words, matrix = invented_words(80), random_matrix(80)
    rotated = (matrix @ np.linalg.qr(random_matrix(16, seed=1))[0])[::-1]
    for model, rows in ((name, (words, matrix)), (f"{name}.r", (words[::-1], rotated))):
        Client().import_vectors(write_vector_file(tmp_path / "v", *rows), model, vectors_only=True)
    _, file = Client().study(tmp_path / "s.html", [name, f"{name}.r"], sections=["agreement"])
    pair = json.loads(file.read_text())["agreement"]["pairs"][0]
    assert (pair["words"], pair["pearson_r"]) == (80, pytest.approx(1))


def test_a_study_without_data_says_what_it_needs(client, tmp_path):
    page, file = client.study(tmp_path / "s.html", sections=["agreement", "henneberg"])
    assert "henneberg.csv" in json.loads(file.read_text())["henneberg"]["needs"][0]
    assert "two models or more" in page.read_text()
    with pytest.raises(AlreadyExistsError):
        client.study(page, sections=["henneberg"])


def test_a_study_reports_each_section_or_what_it_needs(shaped, german, tmp_path):
    model, _, words = shaped
    (tmp_path / "data").mkdir()
    np.savetxt(tmp_path / "data" / "henneberg.csv", crossing_planes() / 3, delimiter=",")
    key = (f"{w}.n {w}.n.{j} {j}\n" for i, w in enumerate(words[:20]) for j in range(1 + i % 2))
    (tmp_path / "data" / "all.key").write_text("".join(key))
    sections = ["tps", "agreement", "henneberg", "gad", "dimension", "prediction", "ablation"]
    page, file = Client().study(
        tmp_path / "s.html", [model, german], data=tmp_path / "data", sample=60, sections=sections
    )
    numbers, html = json.loads(file.read_text()), page.read_text()

    tps = [result.tps for result in Client().tps_batch(words, model=model)]
    ours, thesis, *_ = numbers["tps"]["dictionary"]
    assert ours["n_50"] == pytest.approx(np.corrcoef(tps, np.arange(560) % 2)[0, 1], abs=1e-4)
    assert (thesis["source"], thesis["n_50"]) == ("thesis: SGNS-enwiki", -0.19)
    assert numbers["tps"]["semeval"][0]["n_50"] > 0.9
    assert numbers["henneberg"]["kinds"][2]["points"] > 0
    assert (
        sum(
            row["boundary"] + row["manifold"] + row["singular"]
            for row in numbers["gad"]["kinds"][:2]
        )
        == 560
    )
    assert numbers["prediction"]["scores"][0]["auc"] == 1
    assert numbers["ablation"]["gains"][0]["auc_gain_low"] > 0.1
    assert [row["auc"] for row in numbers["prediction"]["gad_gain"]] == [1, 1, 1]
    assert numbers["dimension"]["correlations"][0]["k_100"] > 0.9
    assert numbers["agreement"]["pairs"][0]["words"] == 0
    for section in ("tps", "gad", "dimension", "prediction", "ablation"):
        [need] = numbers[section]["needs"]
        assert '"german": No labels' in need
    assert set(re.findall(r'(?:src|href)="(#|data:|.)', html)) == {"#", "data:"}
