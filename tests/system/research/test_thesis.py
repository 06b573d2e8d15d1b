"""The thesis's features and models, and studies of whole models."""

import json
import re
import time

import numpy as np
import pytest
from pyarrow import parquet

from polyseme import (
    Client,
    JobCancelledError,
)
from polyseme.v1.polysemy_pb2 import ExportFeaturesRequest
from tests.conftest import in_process_and_on_ray
from tests.made import crossing_planes, invented_words, random_matrix, write_vector_file


@in_process_and_on_ray
def test_an_interrupted_export_resumes_without_measuring_a_word_twice(client, home, tmp_path, name):
    words = invented_words(3000)
    file = write_vector_file(tmp_path / "v", words, random_matrix(3000, 4))
    client.import_vectors(file, name, vectors_only=True)
    kept, job = home / "models" / name / "features", client._job(ExportFeaturesRequest, model=name)
    while not list(kept.glob("*/*.npz")) and not client.job(job.id).done:
        time.sleep(0.02)
    with pytest.raises(JobCancelledError):
        client.wait(client.cancel(job))
    before = set(kept.glob("*/*.npz"))

    table = parquet.read_table(client.export_features(tmp_path / "f.parquet", model=name))
    after = set(kept.glob("*/*.npz"))
    assert set() < before < after
    assert sorted(np.concatenate([np.load(part)["rows"] for part in after])) == list(range(3000))
    tps = dict(zip(table["word"].to_pylist(), table["tps_50"].to_pylist(), strict=True))
    expected = [result.tps for result in client.tps_batch(words[::100], model=name)]
    assert [tps[word] for word in words[::100]] == pytest.approx(expected, rel=1e-4)


def test_a_study_on_ray_reports_each_section_or_what_it_needs(gateway, shaped, german, tmp_path):
    model, _, words = shaped
    (tmp_path / "data").mkdir()
    np.savetxt(tmp_path / "data" / "henneberg.csv", crossing_planes() / 3, delimiter=",")
    key = (f"{w}.n {w}.n.{j} {j}\n" for i, w in enumerate(words[:20]) for j in range(1 + i % 2))
    (tmp_path / "data" / "all.key").write_text("".join(key))
    sections = ["tps", "agreement", "henneberg", "gad", "dimension", "prediction", "ablation"]
    page, file = Client(gateway.grpc).study(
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
