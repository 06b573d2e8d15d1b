"""Scores on planted homonyms, whose true senses are known."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.evaluation.planting import Planting
from polyseme_services.senses.inventory.entries import NAMING_WORDS
from polyseme_services.senses.static.building import sense_table
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.senses.static.usage import disambiguate_corpus
from polyseme_services.vectors.centred import NO_WORD, top_indices
from polyseme_services.vectors.model import CORPUS

_NEIGHBOURS = 100  # A sense is recovered if a name of it is this near to an original word.


class OriginalWords:
    """The words of each planted pair as they were before merging, to match senses against."""

    def __init__(self, planting: Planting) -> None:
        """Prepare the original model's reference words, and its row for each word of the new."""
        self._space, self._references = reference_space(planting.original)
        self._points, self._pairs = self._space.directions(self._references), planting.pairs
        old = planting.original.vocabulary.rows
        self._old_rows = np.array([*(old.get(w, NO_WORD) for w in planting.model.words), NO_WORD])

    def match(self, pair: int, neighbours: Ints) -> tuple[Ints, Mask]:
        """Match each sense found for a planted homonym to one of the two words merged into it.

        Args:
            pair: The homonym's place among the planted pairs.
            neighbours: Each sense's nearest words as rows of the new model, shape (senses, n).

        Returns:
            For each sense, which word of the pair (0 or 1) its neighbours are nearer to, and
            whether one of the words that name the sense was among that word's own neighbours.
        """
        originals, old = self._space.directions(self._pairs[pair]), self._old_rows[neighbours]
        nearer = (self._space.directions(old).sum(axis=1) @ originals.T).argmax(axis=1)
        near = self._references[top_indices(originals @ self._points.T, _NEIGHBOURS + 1)]
        return nearer, (old[:, :NAMING_WORDS, None] == near[nearer, None]).any(axis=(1, 2))


def score_planting(planting: Planting, progress: Progress) -> dict[str, Any]:
    """Find the senses of a model with planted homonyms, and score them against the truth.

    The scores say how well the homonyms are told from their controls, how often both original
    words are recovered as senses, and how many occurrences get the sense of the word that was
    written there. They are returned as the fields of the message `PlantedScores`.
    """
    table = sense_table(planting.model, planting.candidates(progress))
    homonyms = planting.new_rows[planting.pairs[:, 0]]
    controls, originals = planting.new_rows[planting.controls], OriginalWords(planting)
    original_of, recovered = np.full(len(table.weights), NO_WORD), 0
    for pair, row in enumerate(homonyms.tolist()):
        senses = table.numbers(row)
        nearer, named = originals.match(pair, table.neighbours[senses])
        original_of[senses] = planting.pairs[pair, nearer]
        recovered += len(set(nearer[named])) == 2

    chances = np.zeros(len(planting.new_rows))
    chances[planting.pairs] = 1
    corpus = Corpus(planting.original.folder / CORPUS)
    uses = disambiguate_corpus(table, corpus, planting.new_rows, chances, progress)
    times = np.bincount(uses.tokens, minlength=len(chances))[planting.pairs]
    rows = np.concatenate([homonyms, controls])
    planted = np.arange(len(rows)) < len(homonyms)
    assert planting.model.counts is not None
    return {
        "pairs": len(homonyms),
        "auc": roc_auc_score(planted, table.log_odds[rows]),
        "frequency_auc": roc_auc_score(planted, planting.model.counts[rows]),
        "recovered": recovered / len(homonyms),
        "controls_split": np.mean(table.counts[controls] > 1),
        "occurrences": len(uses.tokens),
        "accuracy": np.mean(original_of[uses.senses] == uses.tokens),
        "confidence": uses.confidences.mean(),
        "majority_accuracy": times.max(axis=1).sum() / times.sum(),
    }
