"""What a new Python loads before its first prediction."""

import subprocess
import sys

PROGRAM = """
import sys, polyseme
polyseme.predict_polysemy("solution")
print(*sys.modules)
"""


def test_the_first_prediction_imports_no_slow_library():
    imported = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    assert "numpy" in imported
    assert not {"asyncio", "grpc", "lightgbm", "numba", "ray", "scipy", "sklearn"} & set(imported)
