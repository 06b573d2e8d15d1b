"""Run each of Polyseme's numba kernels once, so that the image holds them compiled."""

import os
import random
import tempfile
from itertools import product
from pathlib import Path

from polyseme import Client
from polyseme_services.dimension.estimators import LOCAL_ESTIMATORS


def main(folder: Path) -> None:
    os.environ["POLYSEME_HOME"] = str(folder)
    client = Client("", progress=False)
    client.tps("bank")
    client.diagram("bank")
    client.gad("bank")
    for estimator in LOCAL_ESTIMATORS:
        client.dimension("bank", estimator=estimator)
    (folder / "analogies.txt").write_text(": royal\nman king woman queen\n")
    client.evaluate_vectors(folder / "analogies.txt")

    words = list(map("".join, product("bdfgklmnprst", "aeiou", "lmnrs")))
    sentences = (" ".join(random.choices(words, k=12)) for _ in range(2_000))
    (folder / "text.txt").write_text(".\n".join(sentences))
    for algorithm in ("sgns", "cbow"):
        client.train(folder / "text.txt", algorithm, algorithm=algorithm, epochs=1, language="en")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
