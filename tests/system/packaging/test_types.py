"""What a type checker sees of the names that the SDK defines as it runs."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import polyseme
from polyseme import AsyncClient, Client

PROGRAM = """
from typing import assert_type

from polyseme import AsyncClient, Model, Prediction, UnknownWordError

async def main() -> UnknownWordError:
    async with AsyncClient() as client:
        assert_type(await client.predict_polysemy("bank", model="starter"), Prediction)
        assert_type(await client.train("texts", "ours", epochs=3), Model)
        await client.tps("bank", n="many")  # type: ignore[arg-type]
        await client.senses("bank", modle="starter")  # type: ignore[call-arg]
        await client.sense("bank")  # type: ignore[attr-defined]
"""
METHODS = [name for name in dir(Client) if not name.startswith("_")]


def test_every_method_has_a_coroutine_with_its_signature():
    for name in METHODS:
        coroutine = getattr(AsyncClient, name)
        assert inspect.iscoroutinefunction(coroutine)
        assert inspect.signature(coroutine) == inspect.signature(getattr(Client, name))


def test_mypy_sees_the_coroutines_arguments_and_results_and_every_export(tmp_path):
    # Strict mypy also fails for a `type: ignore` that hides no error.
    lines = [PROGRAM, *(f"        client.{name}" for name in METHODS)]
    lines += [
        "    return UnknownWordError()",
        f"from polyseme import {', '.join(polyseme.__all__)}",
    ]
    (tmp_path / "program.py").write_text("\n".join(lines))
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "program.py"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(Path(polyseme.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
