"""From a model to the folder of its senses."""

from pathlib import Path

import numpy as np

from polyseme_services.catalogue.descriptions import CORPUS
from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.store.manifest import write_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.inventory.stored import (
    FEWEST_USES,
    MOST_WORDS,
    NAMES,
    SENSE_NEIGHBOURS,
    TABLE,
    Inventory,
)
from polyseme_services.senses.static import evidence
from polyseme_services.senses.static.candidates import Candidates, Parts, find_candidates
from polyseme_services.senses.static.usage import find_usage, write_usage
from polyseme_services.topology.measurements import Measure
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import Model

_RELATED = 0.15


def write_senses(folder: Path, model: Model, measure: Measure, progress: Progress) -> None:
    """With shares and examples, if the model has its text."""
    inventory = write_inventory(folder, model, find_candidates(model, measure, progress))
    if (model.folder / CORPUS).exists():
        write_usage(folder, find_usage(inventory, Corpus(model.folder / CORPUS), progress))


def write_inventory(folder: Path, model: Model, found: Candidates | None) -> Inventory:
    counts, log_odds = np.zeros(len(model), np.uint8), np.zeros(len(model), np.float16)
    weights: Floats = np.empty(0)
    neighbours: Ints = np.empty((0, SENSE_NEIGHBOURS), np.int32)
    if found:
        odds = evidence.log_odds(found)
        kept = odds > 0
        kept[:, 0] = True
        counts[found.rows] = kept.sum(axis=1)
        log_odds[found.rows] = evidence.ambiguity(odds, [model.words[row] for row in found.rows])
        weights, neighbours = _weights(found.parts, kept), found.parts.neighbours.copy()
        alone = kept.sum(axis=1) == 1
        neighbours[alone, 0] = np.where(
            np.arange(SENSE_NEIGHBOURS) < NAMES, found.parts.word_neighbours[alone], NO_WORD
        )
        words, places = np.nonzero(kept)
        order = np.lexsort([-weights[words, places], found.rows[words]])
        weights, neighbours = weights[kept][order], neighbours[kept][order]
    folder.mkdir(exist_ok=True)
    np.savez_compressed(
        folder / TABLE,
        counts=counts,
        log_odds=log_odds,
        weights=weights.astype(np.float16),
        # Counted from one, narrow and column by column, they compress best.
        peers=np.ascontiguousarray(
            neighbours.T + 1, np.min_scalar_type(neighbours.max(initial=0) + 1)
        ),
        centre=found.space.centre if found else np.zeros(model.manifest["dimensions"], np.float32),
    )
    write_manifest(
        folder,
        fewest_uses=FEWEST_USES,
        most_words=MOST_WORDS,
        topics=found.topics if found else 0,
        weights=evidence.WEIGHTS,
    )
    return Inventory(model, folder)


def _weights(parts: Parts, kept: Mask) -> Floats:
    """A part that is not kept adds its weight to a related sense, or else is noise."""
    links = np.where(kept[:, None], parts.links, -1)
    joins = (links == links.max(axis=2, keepdims=True)) & (links > _RELATED)
    totals = (parts.weights[..., None] * joins).sum(axis=1) + 1e-9 * kept
    return totals / totals.sum(axis=1, keepdims=True)
