"""An export of features keeps what it has measured."""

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
from tests.made import invented_words, random_matrix, write_vector_file


@in_process_and_on_ray
def test_an_interrupted_export_resumes_without_measuring_a_word_twice(client, home, tmp_path, name):
    words = invented_words(2500)
    file = write_vector_file(tmp_path / "v", words, random_matrix(2500, 4))
    Client("").import_vectors(file, name, vectors_only=True)
    kept, job = home / "models" / name / "features", client._job(ExportFeaturesRequest, model=name)
    while not list(kept.glob("*/*.npz")) and not client.job(job.id).done:
        time.sleep(0.02)
    with pytest.raises(JobCancelledError):
        client.wait(client.cancel(job))
    before = set(kept.glob("*/*.npz"))

    table = parquet.read_table(client.export_features(tmp_path / "f.parquet", model=name))
    after = set(kept.glob("*/*.npz"))
    assert set() < before < after
    assert sorted(np.concatenate([np.load(part)["rows"] for part in after])) == list(range(2500))
    tps = dict(zip(table["word"].to_pylist(), table["tps_50"].to_pylist(), strict=True))
    expected = [result.tps for result in client.tps_batch(words[::100], model=name)]
    assert [tps[word] for word in words[::100]] == pytest.approx(expected, rel=1e-4)
