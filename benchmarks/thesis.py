"""The thesis's preset and its studies on the starter, each from an empty store, on every core."""

import os
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import report, timed
from polyseme import Client
from polyseme.settings import PRESET_SAMPLE

_THESIS_WORDS = 144_412


def time_preset(scratch: Path) -> None:
    client = _fresh_client(scratch / "preset")
    seconds, _ = timed(lambda: client.fit("starter", preset="thesis"))
    hours = seconds / PRESET_SAMPLE * _THESIS_WORDS / 3600
    report(
        f"The thesis preset on {PRESET_SAMPLE:,} words",
        f"{seconds:.0f} s; at that rate, {hours:.1f} hours for {_THESIS_WORDS:,}",
    )
    for scores in client.evaluate(preset="thesis"):
        report(scores.predictor, str(scores))
    seconds, _ = timed(lambda: client.export_features(scratch / "cheap.parquet"))
    report("The 125 cheap features of every word", f"{seconds:.0f} s")


def time_study(data: Path, scratch: Path) -> None:
    client = _fresh_client(scratch / "study")
    seconds, (_, numbers) = timed(lambda: client.study(scratch / "study.html", data=data))
    print(numbers.read_text(encoding="utf-8"))
    report("The study", f"{seconds / 60:.1f} minutes")


def _fresh_client(home: Path) -> Client:
    with patch.dict(os.environ, POLYSEME_HOME=str(home)):
        return Client("")
