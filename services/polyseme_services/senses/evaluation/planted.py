"""Scores on planted homonyms, whose true senses are known."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from polyseme_services.catalogue.descriptions import CORPUS, SENSES
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.evaluation.planting import Planting
from polyseme_services.senses.inventory.stored import NAMES
from polyseme_services.senses.static.building import write_inventory
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.senses.static.usage import disambiguate_corpus
from polyseme_services.vectors.centred import NO_WORD, top_indices

_NEIGHBOURS = 100


class Sources:
    """What the words of each pair meant before they were merged."""

    def __init__(self, planting: Planting) -> None:
        self._space, self._anchors = reference_space(planting.original)
        self._points, self._pairs = self._space.directions(self._anchors), planting.pairs
        old = planting.original.vocabulary.rows
        self._old_rows = np.array([*(old.get(w, NO_WORD) for w in planting.model.words), NO_WORD])

    def match(self, pair: int, peers: Ints) -> tuple[Ints, Mask]:
        """For each sense's peers: the nearer source, and whether a name is among its neighbours."""
        sources, old = self._space.directions(self._pairs[pair]), self._old_rows[peers]
        nearer = (self._space.directions(old).sum(axis=1) @ sources.T).argmax(axis=1)
        near = self._anchors[top_indices(sources @ self._points.T, _NEIGHBOURS + 1)]
        return nearer, (old[:, :NAMES, None] == near[nearer, None]).any(axis=(1, 2))


def score_planting(planting: Planting, progress: Progress) -> dict[str, Any]:
    """The fields of `PlantedScores`."""
    folder = planting.model.folder / SENSES
    inventory = write_inventory(folder, planting.model, planting.candidates(progress))
    homonyms = planting.new_rows[planting.pairs[:, 0]]
    controls, sources = planting.new_rows[planting.controls], Sources(planting)
    source_of, recovered = np.full(len(inventory.weights), NO_WORD), 0
    for pair, row in enumerate(homonyms.tolist()):
        senses = inventory.numbers(row)
        nearer, named = sources.match(pair, inventory.neighbours[senses])
        source_of[senses] = planting.pairs[pair, nearer]
        recovered += len(set(nearer[named])) == 2

    chances = np.zeros(len(planting.new_rows))
    chances[planting.pairs] = 1
    corpus = Corpus(planting.original.folder / CORPUS)
    uses = disambiguate_corpus(inventory, corpus, planting.new_rows, chances, progress)
    times = np.bincount(uses.tokens, minlength=len(chances))[planting.pairs]
    rows = np.concatenate([homonyms, controls])
    planted = np.arange(len(rows)) < len(homonyms)
    assert planting.model.counts is not None
    return {
        "pairs": len(homonyms),
        "auc": roc_auc_score(planted, inventory.log_odds[rows]),
        "frequency_auc": roc_auc_score(planted, planting.model.counts[rows]),
        "recovered": recovered / len(homonyms),
        "controls_split": np.mean(inventory.counts[controls] > 1),
        "occurrences": len(uses.tokens),
        "accuracy": np.mean(source_of[uses.senses] == uses.tokens),
        "confidence": uses.confidences.mean(),
        "majority_accuracy": times.max(axis=1).sum() / times.sum(),
    }
