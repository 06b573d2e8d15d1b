"""The vectors of senses among a model's word vectors, derived from the words that name them."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.inventory.entries import Entry, Sense
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.inventory.table import SENSE_NEIGHBOURS
from polyseme_services.vectors.centred import NO_WORD, CentredVectors, inner_products, unit
from polyseme_services.vectors.model import Model


def split_into_senses(space: CentredVectors, rows: Ints, neighbours: Ints) -> Floats:
    """Compute the unit directions of the s senses of each of w words, shape (w, s, d).

    A sense lies midway between its neighbours' mean, and what is left of the word when the other
    senses' least-squares shares are taken away. A word's only sense has the word's direction.

    Args:
        space: The model's centred vectors.
        rows: The words' rows, shape (w,).
        neighbours: The rows of the words that name each sense, shape (w, s, n).
    """
    words = space.directions(rows)[:, None]
    if neighbours.shape[1] == 1:
        return words
    means = unit(space.directions(neighbours).sum(axis=2))
    gram = inner_products(means, means) + 1e-4 * np.eye(neighbours.shape[1], dtype=np.float32)
    terms = np.linalg.solve(gram, inner_products(means, words)) * means
    return unit(means + unit(words - terms.sum(axis=1, keepdims=True) + terms))


def naming_rows(model: Model, senses: Sequence[Sense]) -> Ints:
    """Return the model's rows of the words that name each sense, padded with `NO_WORD`."""
    known, rows = model.vocabulary.rows, np.full((len(senses), SENSE_NEIGHBOURS), NO_WORD)
    for row, sense in zip(rows, senses, strict=True):
        row[: len(sense.words)] = [known.get(word, NO_WORD) for word in sense.words]
    return rows


def in_model_space(inventory: Inventory, entry: Entry, sense: Sense) -> Floats:
    """Return the vector of one of an entry's senses in the model's own space, shape (d,).

    The main senses split the lemma's vector between them. A rare one, or one of a lemma that the
    model lacks, lies at the mean of its naming words. If the model lacks those too, it is empty.
    """
    model, space = inventory.model, inventory.space
    main, row = [one for one in entry.senses if one.is_main], model.vocabulary.rows.get(entry.lemma)
    numbers = [one.number for one in main]
    if row is not None and numbers == [sense.number]:
        return model.vectors.matrix[row]
    if row is not None and sense.number in numbers:
        [directions] = split_into_senses(space, np.array([row]), naming_rows(model, main)[None])
        return space.restore(row, directions)[numbers.index(sense.number)]
    [names] = naming_rows(model, [sense])
    return (
        model.vectors.matrix[names[names != NO_WORD]].mean(axis=0)
        if names.max() >= 0
        else np.empty(0)
    )


def all_vectors(inventory: Inventory) -> tuple[list[str], Floats]:
    """Return the ids and the vectors of the main senses of the model's words, in their order."""
    model, ids, vectors = inventory.model, [], []
    for entry in filter(None, map(inventory.entry, model.words)):
        for sense in filter(attrgetter("is_main"), entry.senses):
            ids.append(entry.id_of(sense))
            vectors.append(in_model_space(inventory, entry, sense))
    return ids, np.array(vectors)
