"""Every figure of docs/benchmarks.md, each beside its peer in the same run."""

import argparse
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from benchmarks import (
    additions,
    clustering,
    glossaries,
    isolation,
    limits,
    load,
    million,
    preprocessing,
    quality,
    readers,
    scaling,
    senses,
    small_corpora,
    tagging,
    thesis,
    training,
)
from benchmarks.measuring import client_in, report
from polyseme.settings import TextSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import silent
from polyseme_services.vectors.files.reading import read_vectors
from polyseme_services.vectors.model import Model, write_model

PARTS = ("serving", "tps", "starter", "preprocessing", "memory", "training", "limits")
PARTS += ("small", "workers", "gpu", "senses", "tagging", "planted", "semeval")
PARTS += ("gad", "dimension", "preset", "study", "additions", "ward", "vocabulary")
PARTS += ("load", "beside-jobs", "overload", "isolation", "search", "million", "explorer")
PARTS += ("readers", "manual", "homonyms", "change", "glossaries", "multilingual", "files")
_SMALL_WORDS = 2_000_000


class Run:
    """Has a method for each of `PARTS`."""

    def __init__(self, given: argparse.Namespace, scratch: Path) -> None:
        self._given, self._data, self._scratch = given, given.data, scratch
        self._starter = Model(STARTER, "starter")

    def serving(self) -> None:
        from benchmarks import serving

        serving.compare_cold_start()
        serving.compare_calls(self._starter.words, self._scratch)

    def load(self) -> None:
        load.hold_load(self._starter.words, self._scratch)

    def beside_jobs(self) -> None:
        load.compare_beside_jobs(self._starter.words, self._files[0], self._scratch)

    def overload(self) -> None:
        load.overload(self._starter.words, self._scratch)

    def isolation(self) -> None:
        isolation.compare(self._starter.words, self._scratch)

    def million(self) -> None:
        million.measure(self._starter, self._scratch)

    def explorer(self) -> None:
        from benchmarks import explorer

        explorer.measure(self._starter.words, self._scratch)

    def tps(self) -> None:
        from benchmarks import geometry

        geometry.compare_tps(self._starter)

    def gad(self) -> None:
        from benchmarks import geometry

        geometry.compare_gad(self._starter)

    def dimension(self) -> None:
        from benchmarks import geometry

        geometry.compare_dimension(self._starter)

    def preset(self) -> None:
        thesis.time_preset(self._scratch)

    def study(self) -> None:
        thesis.time_study(self._data, self._scratch)

    def additions(self) -> None:
        additions.compare_additions(self._scratch)

    def ward(self) -> None:
        clustering.compare_ward(self._starter)

    def vocabulary(self) -> None:
        clustering.time_vocabulary(self._starter, self._scratch)

    def starter(self) -> None:
        shipped = quality.keyed(self._starter.words, self._starter.vectors.matrix)
        report("The starter's vectors", quality.quality(shipped, self._data))
        quality.compare_evaluators(self._starter, self._data)

    def preprocessing(self) -> None:
        preprocessing.compare_speed(self._files, self._scratch)

    def readers(self) -> None:
        readers.measure_growth(self._scratch)

    def manual(self) -> None:
        if paths := self._given.manual:
            readers.compare_pdf_with_html(paths[0], paths[1:], self._scratch)

    def memory(self) -> None:
        preprocessing.measure_memory(self._files, self._scratch)

    def training(self) -> None:
        training.compare_training(self._corpus, self._data, self._scratch)

    def search(self) -> None:
        from benchmarks import geometry

        if path := self._given.vectors:
            (folder := self._scratch / "search").mkdir()
            write_model(folder, read_vectors(Source(path, path.name)), silent)
            geometry.compare_search(Model(folder, path.stem))

    def limits(self) -> None:
        limits.compare_limits(self._corpus)

    def small(self) -> None:
        text, path = self._files[-1].read_text(encoding="utf-8"), self._scratch / "small.txt"
        path.write_text(text.removesuffix(text.split(None, _SMALL_WORDS)[-1]), encoding="utf-8")
        with_phrases, without = (
            preprocessing.corpus_of([path], self._scratch, settings)
            for settings in (TextSettings(), replace(TextSettings(), phrase_passes=0))
        )
        training.compare_defaults(with_phrases, without, self._data, self._scratch)

    def workers(self) -> None:
        scaling.compare_workers(self._corpus, self._data, self._scratch)

    def gpu(self) -> None:
        scaling.compare_gpu(self._corpus, self._data)

    def senses(self) -> None:
        senses.score_public_sets(self._data)
        senses.time_senses_from_vectors(self._starter, self._scratch)

    def tagging(self) -> None:
        text = max(self._data.glob("wikipedia/*"))
        tagging.compare_with_bert(text)
        tagging.measure_static(text)
        tagging.measure_latency()

    def files(self) -> None:
        tagging.compare_files_with_encoder(max(self._data.glob("wikipedia/*")), self._scratch)

    def homonyms(self) -> None:
        small_corpora.score_homonyms(self._data, client_in(self._scratch), self._scratch)

    def change(self) -> None:
        small_corpora.score_change(self._data, client_in(self._scratch), self._scratch)

    def glossaries(self) -> None:
        glossaries.score_acronyms(self._data, client := client_in(self._scratch))
        glossaries.score_few_examples(self._data, client, self._scratch)

    def multilingual(self) -> None:
        glossaries.score_multilingual(self._data)

    def planted(self) -> None:
        senses.score_planted(self._given.text or min(self._data.glob("wikipedia/*")), self._scratch)

    def semeval(self) -> None:
        senses.score_semeval(self._data / "semeval2010")

    @cached_property
    def _files(self) -> list[Path]:
        paths = sorted(self._data.glob("wikipedia/*"))[: self._given.files]
        return preprocessing.decompressed(paths, self._scratch)

    @cached_property
    def _corpus(self) -> Corpus:
        return preprocessing.corpus_of(self._files, self._scratch)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="has wikipedia/, analogies/ and similarity/")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS)
    )
    parser.add_argument("--files", type=int, help="use only this many files of wikipedia/")
    parser.add_argument("--vectors", type=Path, help="the vector file for the part search")
    parser.add_argument(
        "--manual", type=Path, nargs="+", help="a PDF and then its HTML, for the part manual"
    )
    parser.add_argument("--text", type=Path, help="a file or folder for the part planted")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = Run(given, Path(scratch))
        for part in given.only:
            getattr(run, part.replace("-", "_"))()


if __name__ == "__main__":
    main()
