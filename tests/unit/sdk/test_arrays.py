import array
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from polyseme import InvalidArgumentError
from polyseme.arrays import as_npy
from tests.made import random_matrix

MATRIX = random_matrix(5, 4).astype(np.float16).astype(np.float32)
FORMS = {
    "float32": (MATRIX, "f4"),
    "float16": (MATRIX.astype("f2"), "f4"),
    "big-endian float64": (MATRIX.astype(">f8"), "f8"),
    "long double": (MATRIX.astype(np.longdouble), "f8"),
    "Fortran order": (np.asfortranarray(MATRIX), "f4"),
    "strided": (MATRIX.repeat(2, axis=1)[:, ::2], "f4"),
    "objects": (MATRIX.astype(object), "f8"),
    "DataFrame": (pd.DataFrame(MATRIX), "f4"),
    "nullable DataFrame": (pd.DataFrame(MATRIX).astype("Float64"), "f8"),
    "Series of rows": (pd.Series(list(MATRIX)), "f8"),
    "sparse": (sparse.csr_array(MATRIX), "f4"),
    "memoryview": (memoryview(MATRIX), "f8"),
    "lists": (MATRIX.tolist(), "f8"),
    "arrays": ([array.array("f", row) for row in MATRIX], "f8"),
    "generators": ((iter(row) for row in MATRIX), "f8"),
}
REFUSED = {
    "a number": (3, "`m` must be rows of numbers"),
    "a mapping": ({"a": [1, 2]}, "`m` must be rows of numbers"),
    "one row": (MATRIX[0], r"the shape \(4,\)"),
    "a flat list": ([1.0, 2.0], "Row 0 of `m` must be a list of real numbers"),
    "ragged": ([[1, 2], [3, 4], [5]], "row 0 has 2 numbers, and row 2 has 1"),
    "text": ([[1, 2], "34"], "Row 1 of `m`"),
    "None": ([[1, 2], [3, None]], "Row 1 of `m`"),
    "complex": (MATRIX.astype(complex), "Row 0 of `m`"),
}


def loaded(matrix, **options):
    content = as_npy("m", matrix, **options)
    data = b"".join(content.pieces)
    assert len(data) == content.size
    return np.load(io.BytesIO(data))


@pytest.mark.parametrize(("matrix", "dtype"), FORMS.values(), ids=FORMS)
def test_numpy_reads_back_every_form_of_a_matrix(matrix, dtype):
    np.testing.assert_array_equal(loaded(matrix), MATRIX.astype(dtype), strict=True)


@pytest.mark.parametrize("convert", [np.asarray, list])
def test_a_matrix_of_many_pieces_is_rounded_to_single_precision(convert):
    matrix = np.random.default_rng(0).normal(size=(2_000, 301))
    found = loaded(convert(matrix), single=True)
    np.testing.assert_array_equal(found, matrix.astype("f4"), strict=True)


@pytest.mark.parametrize(("matrix", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_matrix_is_refused(matrix, message):
    with pytest.raises(InvalidArgumentError, match=message):
        loaded(matrix)


def test_lists_are_converted_without_numpy():
    program = (
        "import sys; sys.modules['numpy'] = None; from polyseme.arrays import as_npy; "
        "sys.stdout.buffer.writelines(as_npy('m', [[1, 2], [3, 4.5]]).pieces)"
    )
    data = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert np.load(io.BytesIO(data)).tolist() == [[1, 2], [3, 4.5]]
