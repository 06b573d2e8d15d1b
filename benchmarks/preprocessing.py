"""From text to token shards, beside NLTK's sentence and word tokenisers."""

import shutil
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

import psutil
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

from benchmarks.measuring import report, timed
from polyseme.settings import TextSettings
from polyseme_services.corpus.building import build_corpus
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import core_count, silent

THESIS = TextSettings(language="en", normalisation="thesis")


def corpus_of(paths: Sequence[Path], scratch: Path, settings: TextSettings = THESIS) -> Corpus:
    sources = [Source(path, path.name) for path in paths]
    return build_corpus(scratch / uuid4().hex, sources, settings, ThisMachine(), silent)


def decompressed(paths: Sequence[Path], scratch: Path) -> list[Path]:
    """bzip2 would cost both sides the same, and is no part of either."""
    for path in paths:
        with Source(path, path.name).open() as stream, (scratch / path.stem).open("wb") as plain:
            shutil.copyfileobj(stream, plain)
    return [scratch / path.stem for path in paths]


def compare_speed(paths: Sequence[Path], scratch: Path) -> None:
    """Both use every core. NLTK only tokenises, with a Punkt that was trained beforehand."""
    sample = paths[0].read_text(encoding="utf-8")[:1_500_000]
    (scratch / "sample").write_text(sample, encoding="utf-8")
    corpus_of([scratch / "sample"], scratch)  # Compiles the kernel.
    our_seconds, _ = timed(lambda: corpus_of(paths, scratch))
    tokenise = partial(_nltk, PunktSentenceTokenizer(sample))
    with closing(ThisMachine().tasks()) as tasks:
        their_seconds, _ = timed(lambda: sum(tasks.map(tokenise, paths, "", silent)))
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    report(
        f"Preprocessing, {core_count()} cores",
        f"{megabytes:.0f} MB in {our_seconds:.1f} s against {their_seconds:.1f} s, or "
        f"{their_seconds / our_seconds:.1f} times NLTK",
    )


def measure_memory(paths: Sequence[Path], scratch: Path) -> None:
    """Copies of one file add text and phrases, but no new single words."""
    cases = {"1 file": paths[:1], "10 files": paths[:10]}
    cases |= {f"{n} copies of 1": paths[:1] * n for n in (2, 10, 30)}
    for name, files in cases.items():
        with closing(ThisMachine().tasks()) as tasks:  # Two items, for a fresh process.
            [found, _] = tasks.map(partial(_peaks, scratch), [files, []], "", silent)
        report(f"Peak memory, {name}", found)


def _nltk(sentences: PunktSentenceTokenizer, path: Path) -> int:
    words = NLTKWordTokenizer()
    with path.open(encoding="utf-8") as lines:
        return sum(len(words.tokenize(one)) for line in lines for one in sentences.tokenize(line))


def _peaks(scratch: Path, paths: Sequence[Path]) -> str:
    if not paths:
        return ""
    own, done, sizes = psutil.Process(), threading.Event(), []

    def watch() -> None:
        while not done.wait(0.02):
            with suppress(psutil.NoSuchProcess):
                sizes.append([one.memory_info().rss for one in (own, *own.children())])

    watcher = threading.Thread(target=watch)
    watcher.start()
    corpus = corpus_of(paths, scratch)
    done.set()
    watcher.join()
    shutil.rmtree(corpus.folder)
    return (
        f"{max(map(max, sizes)) / 1e6:,.0f} MB in one, {max(map(sum, sizes)) / 1e6:,.0f} MB "
        f"in all; {corpus.manifest['tokens']:,} tokens, {corpus.manifest['words']:,} distinct"
    )
