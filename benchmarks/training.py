"""The CPU trainer beside gensim, on the same tokens with the same settings and threads."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from benchmarks.measuring import report, timed
from polyseme.settings import TrainingSettings
from polyseme_services.corpus.shards import Corpus
from polyseme_services.index.model import Embedding
from polyseme_services.runtime.work import core_count, silent
from polyseme_services.training.sgns import train_vectors

SETTINGS = TrainingSettings(threads=core_count())


def compare_training(corpus: Corpus, data: Path, scratch: Path) -> Embedding:
    """Returns the vectors that Polyseme trained."""
    train_vectors(corpus, replace(SETTINGS, epochs=1, max_words=2), silent)  # Compiles the kernel.
    our_seconds, matrix = timed(lambda: train_vectors(corpus, SETTINGS, silent))
    ours = KeyedVectors(SETTINGS.dimensions)
    ours.add_vectors(corpus.words[: len(matrix)], matrix)
    their_seconds, theirs = _gensim(corpus, scratch / "tokens.txt")

    words = SETTINGS.epochs * corpus.manifest["tokens"]
    report(
        "Corpus",
        f"{corpus.manifest['tokens']:,} tokens, {len(ours):,} words, {SETTINGS.threads} threads",
    )
    for name, seconds, vectors in (
        ("Polyseme", our_seconds, ours),
        ("gensim", their_seconds, theirs),
    ):
        report(f"Training, {name}", f"{words / seconds:,.0f} words/s; {quality(vectors, data)}")
    report("Training, ratio", f"{their_seconds / our_seconds:.1f} times gensim")
    return Embedding(ours.index_to_key, ours.vectors)


def quality(vectors: KeyedVectors, data: Path) -> str:
    """By gensim's evaluation, which skips questions with a word outside its range."""
    questions = str(data / "analogies" / "questions-words.txt")
    accuracy, sections = vectors.evaluate_word_analogies(questions, restrict_vocab=30_000)
    asked = len(sections[-1]["correct"]) + len(sections[-1]["incorrect"])
    scores = [f"SSWR {accuracy:.1%} of {asked:,}"]
    for name, file in (("WordSim-353", "EN-WS-353-ALL.txt"), ("SimLex-999", "EN-SIMLEX-999.txt")):
        _, spearman, unknown = vectors.evaluate_word_pairs(str(data / "similarity" / file))
        scores.append(f"{name} {spearman.statistic:.3f} ({unknown:.1f}% skipped)")
    return ", ".join(scores)


def _gensim(corpus: Corpus, text: Path) -> tuple[float, KeyedVectors]:
    """In corpus_file mode, its fastest. Building its vocabulary is not timed."""
    words = np.array([*corpus.words, "\n"], object)
    with text.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(words[shard]) for shard in corpus.shards())
    model = Word2Vec(
        sg=1,
        vector_size=SETTINGS.dimensions,
        window=SETTINGS.window,
        negative=SETTINGS.negatives,
        sample=SETTINGS.sample,
        min_count=SETTINGS.min_count,
        alpha=SETTINGS.learning_rate,
        workers=SETTINGS.threads,
    )
    model.build_vocab(corpus_file=str(text))
    seconds, _ = timed(
        lambda: model.train(
            corpus_file=str(text), total_words=model.corpus_total_words, epochs=SETTINGS.epochs
        )
    )
    return seconds, model.wv
