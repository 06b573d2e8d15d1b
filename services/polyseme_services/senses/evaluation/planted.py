"""Scores on planted homonyms, whose true senses are known."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from polyseme_services.catalogue.descriptions import SENSES
from polyseme_services.corpus.merging import rewriter
from polyseme_services.corpus.occurrences import sentences_at
from polyseme_services.corpus.shards import Corpus
from polyseme_services.encoders.choice import Encoder
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.disambiguation.disambiguator import Disambiguator, Use
from polyseme_services.senses.evaluation.planting import Planting
from polyseme_services.senses.evaluation.subject import Answer, Subject
from polyseme_services.senses.induction.building import senses_in_text
from polyseme_services.senses.induction.sampling import draw_sample
from polyseme_services.senses.induction.terms import Terms
from polyseme_services.senses.inventory.describing import ambiguity_of_word
from polyseme_services.senses.inventory.stored import open_inventory
from polyseme_services.senses.inventory.succession import write_successor
from polyseme_services.vectors.model import CORPUS


def score_planting(
    planting: Planting, encoder: Encoder, compute: Compute, progress: Progress
) -> dict[str, Any]:
    """Find the senses of planted homonyms and their controls, and score them against the truth.

    The scores say how well the homonyms are told from their controls, how often both original
    words are recovered as senses, and how many occurrences get the sense of the word that was
    written there. Half of the sampled occurrences tell which word each sense stands for, and the
    others are scored. The result has the fields of the message `PlantedScores`.
    """
    model, folder = planting.model, planting.model.folder / SENSES
    rows = planting.new_rows[np.append(planting.pairs[:, 0], planting.controls)]
    words, count = model.words_at(rows), len(planting.pairs)
    write_successor(folder, model, senses_in_text(folder, model, encoder, compute, progress, words))
    inventory = open_inventory(model)
    scores = np.array([ambiguity_of_word(inventory, word) for word in words])

    subject = Subject(inventory, Disambiguator(inventory), encoder, progress)
    answered = list(_answers(planting, subject))
    votes = defaultdict[str, Counter[int]](Counter)
    for source, answer in answered[::2]:
        votes[answer.sense][source] += 1
    source_of = {sense: times.most_common(1)[0][0] for sense, times in votes.items() if sense}
    scored, is_planted = answered[1::2], np.arange(len(rows)) < count
    times = np.bincount([source for source, _ in scored], minlength=2 * count).reshape(count, 2)
    assert model.counts is not None
    return {
        "pairs": count,
        "auc": roc_auc_score(is_planted, scores),
        "frequency_auc": roc_auc_score(is_planted, model.counts[rows]),
        "recovered": np.isin(np.arange(2 * count), [*source_of.values()])
        .reshape(-1, 2)
        .all(1)
        .mean(),
        "controls_split": np.mean(scores[count:] > 0.5),
        "occurrences": len(scored),
        "accuracy": np.mean([source_of.get(answer.sense) == source for source, answer in scored]),
        "confidence": np.mean([answer.confidence for _, answer in scored]),
        "majority_accuracy": times.max(axis=1).sum() / times.sum(),
    }


def _answers(planting: Planting, subject: Subject) -> Iterator[tuple[int, Answer]]:
    """Disambiguate a sample of the original words' sentences, as they read after the merging.

    Each answer comes with the place of its original word in the flattened pairs.
    """
    corpus, sources = Corpus(planting.original.folder / CORPUS), planting.pairs.ravel()
    words = planting.original.words_at(sources)
    numbers = {word: number for number, word in enumerate(words)}
    runs = {word: [token] for word, token in zip(words, sources.tolist(), strict=True)}
    terms = Terms(words, corpus.counts_once[sources], numbers, runs)
    sample, rewrite = draw_sample(corpus, terms, subject.progress), rewriter(corpus, planting.pairs)
    subject.progress("disambiguating", 0)
    order = np.argsort(sample.terms, kind="stable")
    sentences = sentences_at(corpus, sample.shards[order], sample.sentences[order])
    found = sample.terms[order].tolist()
    uses = [
        Use(words[n - n % 2], rewrite(one.text)) for n, one in zip(found, sentences, strict=True)
    ]
    return zip(found, subject.answers(subject.locate(uses)), strict=True)
