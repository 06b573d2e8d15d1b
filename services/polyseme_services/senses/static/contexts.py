"""Choosing senses for millions of uses at once, while the senses are still a table of arrays."""

import numpy as np

from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.runtime.arrays import Floats, Ints, blocks_of
from polyseme_services.senses.disambiguation.choosing import Options, choose
from polyseme_services.senses.disambiguation.scoring import OF_VECTORS
from polyseme_services.senses.inventory.table import SenseTable
from polyseme_services.senses.inventory.vectors import split_into_senses
from polyseme_services.vectors.centred import CentredVectors

_WORDS_AT_ONCE = 1_000


class TableScorer:
    """Chooses among a table's senses just as the disambiguator does once they are stored."""

    def __init__(self, table: SenseTable) -> None:
        """Derive the direction of each sense in the table."""
        space = CentredVectors(table.model.vectors, table.centre)
        self._table, self._topics = table, TopicEncoder(table.model, space)
        self._directions = np.zeros((len(table.weights), len(table.centre)), np.float32)
        for count in set(table.counts.tolist()) - {0}:
            for rows in blocks_of(np.flatnonzero(table.counts == count), _WORDS_AT_ONCE):
                numbers = table.firsts[rows, None] + np.arange(count)
                self._directions[numbers] = split_into_senses(
                    space, rows, table.neighbours[numbers]
                )

    def choose(self, rows: Ints, around: Ints) -> tuple[Ints, Floats, Floats]:
        """Choose a sense for each use of the word in `rows` that has the words `around` it.

        Returns:
            The sense's place among its word's, the confidence in it, and how clearly the context
            shows it, which is 0 if that decides nothing.
        """
        table, counts = self._table, self._table.counts[rows]
        uses, places = np.nonzero(np.arange(counts.max()) < counts[:, None])
        senses = table.firsts[rows[uses]] + places
        fits = np.vecdot(self._topics.encode_uses(around, rows)[uses], self._directions[senses])
        support = OF_VECTORS.topic / self._topics.spread * fits
        priors = OF_VECTORS.prior * np.log(table.weights[senses])
        choices = choose(Options(counts, support, priors, np.ones(len(uses), bool)))
        confidences, decided = OF_VECTORS.judge(choices)
        return (
            choices.places,
            confidences,
            np.where(counts > 1, choices.margins, choices.fits) * decided,
        )
