"""Finding a model's senses, and writing them to their folder."""

from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import Corpus
from polyseme_services.runtime.arrays import Floats, Ints, Mask
from polyseme_services.runtime.store.manifest import write_manifest
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.inventory import stored
from polyseme_services.senses.inventory.stored import NAMES, SENSE_NEIGHBOURS, Inventory
from polyseme_services.senses.static import evidence
from polyseme_services.senses.static.candidates import Candidates, Parts, find_candidates
from polyseme_services.senses.static.usage import find_usage, write_usage
from polyseme_services.topology.measurements import Measure
from polyseme_services.vectors.centred import NO_WORD
from polyseme_services.vectors.model import CORPUS, Model

_RELATED_COSINE = 0.15
"""A pruned part gives its weight to a sense only if their cosine is above this."""


def write_senses(folder: Path, model: Model, measure: Measure, progress: Progress) -> None:
    """Find the senses of a model's frequent words, and write them to `folder`.

    If the model has its text, each sense also gets its share of the occurrences, and examples.
    `measure` gives the geometric features of the words in some rows.
    """
    inventory = write_inventory(folder, model, find_candidates(model, measure, progress))
    if (model.folder / CORPUS).exists():
        write_usage(folder, find_usage(inventory, Corpus(model.folder / CORPUS), progress))


def write_inventory(folder: Path, model: Model, found: Candidates | None) -> Inventory:
    """Decide which candidates are senses, write those to `folder`, and open the result.

    A word keeps its heaviest part, and any other with log odds above zero. If that leaves one
    sense, the word's own nearest neighbours name it. With `found` None, no word gets a sense.
    """
    counts, log_odds = np.zeros(len(model), np.uint8), np.zeros(len(model), np.float16)
    weights: Floats = np.empty(0)
    neighbours: Ints = np.empty((0, SENSE_NEIGHBOURS), np.int32)
    if found:
        odds = evidence.log_odds(found)
        kept = odds > 0
        kept[:, 0] = True
        counts[found.rows] = kept.sum(axis=1)
        log_odds[found.rows] = evidence.ambiguity(odds, model.spellings_at(found.rows))
        weights, neighbours = _sense_weights(found.parts, kept), found.parts.neighbours.copy()
        alone = kept.sum(axis=1) == 1
        is_name = np.arange(SENSE_NEIGHBOURS) < NAMES
        neighbours[alone, 0] = np.where(is_name, found.parts.word_neighbours[alone], NO_WORD)
        words, places = np.nonzero(kept)
        order = np.lexsort([-weights[words, places], found.rows[words]])
        weights, neighbours = weights[kept][order], neighbours[kept][order]
    narrowest = np.min_scalar_type(neighbours.max(initial=0) + 1)
    folder.mkdir(exist_ok=True)
    np.savez_compressed(
        folder / stored.TABLE,
        counts=counts,
        log_odds=log_odds,
        weights=weights.astype(np.float16),
        # Counted from one, narrow and column by column, they compress best.
        peers=np.ascontiguousarray(neighbours.T + 1, narrowest),
        centre=found.space.centre if found else np.zeros(model.manifest["dimensions"], np.float32),
    )
    write_manifest(
        folder,
        fewest_uses=stored.FEWEST_USES,
        most_words=stored.MOST_WORDS,
        topics=found.topics if found else 0,
        weights=evidence.WEIGHTS,
    )
    return Inventory(model, folder)


def _sense_weights(parts: Parts, kept: Mask) -> Floats:
    """Share each word's weight among the parts that are `kept`, shape (words, parts).

    A part that is not kept adds its weight to the nearest kept one if the two are related, and is
    otherwise dropped as noise. Each word's weights sum to 1.
    """
    links = np.where(kept[:, None], parts.links, -1)
    joins = (links == links.max(axis=2, keepdims=True)) & (links > _RELATED_COSINE)
    totals = (parts.weights[..., None] * joins).sum(axis=1) + 1e-9 * kept
    return totals / totals.sum(axis=1, keepdims=True)
