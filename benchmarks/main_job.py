"""Every speed and recall figure of docs/benchmarks.md, each beside its peer, in one run."""

import argparse
import tempfile
from pathlib import Path

from gensim.models import KeyedVectors

from benchmarks import geometry, serving, training
from benchmarks.measuring import report, timed
from polyseme_services.corpus.building import build_corpus
from polyseme_services.index.files.reading import read_vectors
from polyseme_services.index.model import Embedding, Model, write_model
from polyseme_services.runtime.sources import Source
from polyseme_services.runtime.store import STARTER
from polyseme_services.runtime.work import silent


def stored(embedding: Embedding, folder: Path) -> Model:
    folder.mkdir()
    write_model(folder, embedding, silent)
    return Model(folder, folder.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has wikipedia/, analogies/ and similarity/")
    parser.add_argument("--files", type=int, help="train on only this many files of wikipedia/")
    parser.add_argument("--vectors", type=Path, help="also measure ScaNN on this vector file")
    given = parser.parse_args()

    starter = Model(STARTER, "starter")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        serving.compare_cold_start()
        serving.compare_calls(starter.words, scratch)
        geometry.compare_tps(starter)
        shipped = KeyedVectors(starter.manifest["dimensions"])
        shipped.add_vectors(starter.words, starter.vectors.matrix)
        report("The starter's vectors", training.quality(shipped, given.data))

        sources = [
            Source(path, path.name)
            for path in sorted(given.data.glob("wikipedia/*"))[: given.files]
        ]
        seconds, corpus = timed(
            lambda: build_corpus(scratch / "corpus", sources, "thesis", "en", silent)
        )
        report("Reading text", f"{corpus.manifest['tokens'] / seconds:,.0f} tokens/s")
        trained = training.compare_training(corpus, given.data, scratch)
        geometry.compare_search(stored(trained, scratch / "Wikipedia"))
        if given.vectors:
            imported = read_vectors(Source(given.vectors, given.vectors.name))
            geometry.compare_search(stored(imported, scratch / given.vectors.stem))


if __name__ == "__main__":
    main()
