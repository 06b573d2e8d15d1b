"""The CPU trainer beside gensim, on the same tokens."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from benchmarks.measuring import report, timed
from benchmarks.quality import keyed, quality
from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import core_count, silent
from polyseme_services.training.placement import resolve_settings
from polyseme_services.training.text import TrainingText
from polyseme_services.training.word2vec import train_alone

THESIS = TrainingSettings(threads=core_count(), device="cpu", batch_size=1)


def measure(
    name: str, corpus: Corpus, settings: TrainingSettings, data: Path
) -> tuple[float, KeyedVectors]:
    """Returns the words a second, and the vectors."""
    train_alone(corpus, replace(settings, epochs=1, max_words=2), silent)  # Compiles the kernel.
    seconds, (matrix, _) = timed(lambda: train_alone(corpus, settings, silent))
    speed, vectors = (
        settings.epochs * corpus.manifest["tokens"] / seconds,
        keyed(corpus.words, matrix),
    )
    report(name, f"{speed:,.0f} words/s; {quality(vectors, data)}")
    return speed, vectors


def compare_training(corpus: Corpus, data: Path, scratch: Path) -> None:
    """With the thesis's settings and equal threads. Returns the vectors that Polyseme trained."""
    words = corpus.vocabulary_size(THESIS.min_count, 0)
    report(
        "Corpus",
        f"{corpus.manifest['tokens']:,} words, {words:,} vectors, {THESIS.threads} threads",
    )
    ours, _ = measure("Training, Polyseme", corpus, THESIS, data)
    theirs = _gensim(
        "Training, gensim",
        corpus,
        data,
        scratch,
        sg=1,
        vector_size=THESIS.dimensions,
        window=THESIS.window,
        negative=THESIS.negatives,
        sample=THESIS.sample,
        alpha=THESIS.learning_rate,
        min_alpha=THESIS.min_learning_rate,
        workers=THESIS.threads,
    )
    report("Training, ratio", f"{ours / theirs:.1f} times gensim")
    measure("Training, CBOW", corpus, replace(THESIS, algorithm="cbow", learning_rate=0.05), data)


def compare_defaults(corpus: Corpus, single_words: Corpus, data: Path, scratch: Path) -> None:
    """Each side with its own defaults, by which gensim joins no phrases."""
    report("Small corpus", f"{single_words.manifest['tokens']:,} words")
    measure(
        "Defaults, Polyseme",
        corpus,
        resolve_settings(corpus, {"device": "cpu"}, ThisMachine()),
        data,
    )
    _gensim("Defaults, gensim", single_words, data, scratch)
    _gensim("Defaults, gensim's skip-gram", single_words, data, scratch, sg=1)


def _gensim(name: str, corpus: Corpus, data: Path, scratch: Path, **settings: float) -> float:
    """In corpus_file mode, its fastest. Building its vocabulary is not timed.

    Its file is one of Polyseme's epochs: the same vocabulary, and phrases taken apart as often.
    Its vectors are put in the same order too, so that both sides get the same questions.
    """
    text, path = TrainingText(corpus, THESIS), scratch / "tokens.txt"
    vocabulary = corpus.words[: len(text.counts)]
    words = np.array([*vocabulary, "\n"], object)
    with path.open("w", encoding="utf-8") as file:
        for shard in corpus.shards:
            tokens = text.read(shard.tokens(), shard.number)
            file.write(" ".join(words[tokens[tokens < len(vocabulary)]]))
    model = Word2Vec(min_count=1, **settings)
    model.build_vocab(corpus_file=str(path))
    length = model.corpus_total_words
    seconds, _ = timed(
        lambda: model.train(corpus_file=str(path), total_words=length, epochs=model.epochs)
    )
    speed = model.epochs * corpus.manifest["tokens"] / seconds
    learned = [word for word in vocabulary if word in model.wv]
    report(name, f"{speed:,.0f} words/s; {quality(keyed(learned, model.wv[learned]), data)}")
    return speed
