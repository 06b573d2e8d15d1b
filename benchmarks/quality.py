"""Scores of vectors, by gensim's evaluator, and Polyseme's evaluator beside it."""

from pathlib import Path

from gensim.models import KeyedVectors

from benchmarks.measuring import report, timed
from polyseme_services.index.evaluation.questions import read_questions
from polyseme_services.index.evaluation.scoring import score_vectors
from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import silent
from polyseme_services.vectors.model import Model

TOP = 30_000


def keyed(words: list[str], matrix: Floats) -> KeyedVectors:
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(words[: len(matrix)], matrix)
    return vectors


def quality(vectors: KeyedVectors, data: Path) -> str:
    """Questions with a word outside the evaluator's range are skipped."""
    right, asked = _gensims_counts(vectors, data / "analogies" / "questions-words.txt")[-1]
    scores = [f"SSWR {right / asked:.1%} of {asked:,}"]
    for name, file in (("WordSim-353", "EN-WS-353-ALL.txt"), ("SimLex-999", "EN-SIMLEX-999.txt")):
        _, spearman, unknown = vectors.evaluate_word_pairs(str(data / "similarity" / file))
        scores.append(f"{name} {spearman.statistic:.3f} ({unknown:.1f}% skipped)")
    return ", ".join(scores)


def compare_evaluators(model: Model, data: Path) -> None:
    """Both start from the file, with the vectors in memory."""
    path = data / "analogies" / "questions-words.txt"
    vectors = keyed(model.words, model.vectors.matrix)

    def ours(top: int) -> list[tuple[int, int]]:
        return [
            (round(row["score_on_all"] * row["items"]), round(row["coverage"] * row["items"]))
            for row in score_vectors(model, read_questions(Source(path, path.name)), top, silent)
            if row["section"] not in ("semantic", "syntactic")
        ]

    ours(1_000)  # Compiles the kernel.
    our_seconds, our_counts = timed(lambda: ours(TOP))
    their_seconds, their_counts = timed(lambda: _gensims_counts(vectors, path))
    equal = sum(a == b for a, b in zip(our_counts, their_counts, strict=True))
    report(
        "Evaluation of SSWR",
        f"{our_seconds:.2f} s against {their_seconds:.1f} s, or {their_seconds / our_seconds:.0f} "
        f"times gensim; {equal} of {len(our_counts)} scores equal",
    )


def _gensims_counts(vectors: KeyedVectors, path: Path) -> list[tuple[int, int]]:
    """The right answers and the questions asked, in each section and then in all."""
    _, sections = vectors.evaluate_word_analogies(str(path), restrict_vocab=TOP)
    return [(len(s["correct"]), len(s["correct"]) + len(s["incorrect"])) for s in sections]
