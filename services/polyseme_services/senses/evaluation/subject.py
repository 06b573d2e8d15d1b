"""The inventory and the encoder that the public sets score, and the rows that they give."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.errors import PolysemeError
from polyseme_services.encoders.choice import Encoder
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.disambiguation.candidates import Found
from polyseme_services.senses.disambiguation.disambiguator import Disambiguator, Use
from polyseme_services.senses.inventory.stored import Inventory


class Score(NamedTuple):
    """One row of the result, with the fields of the message `SenseScore`."""

    dataset: str
    measure: str
    items: int
    score: float
    baseline: float
    baseline_name: str


class Answer(NamedTuple):
    """What was chosen for one use. The defaults stand for a use that got no answer."""

    sense: str = ""
    key: str = ""
    """WordNet's key of the fine sense."""
    keys: Sequence[str] = ()
    """The keys of all the sense's fine senses."""
    confidence: float = 0
    decided: bool = False


@dataclass(frozen=True)
class Subject:
    """An inventory and an encoder that are being scored, and where the progress is reported."""

    inventory: Inventory
    disambiguator: Disambiguator
    encoder: Encoder
    progress: Progress

    def locate(self, uses: Sequence[Use]) -> list[Found | None]:
        """Find each use and its candidates, with None where `disambiguate` would give an error."""
        found: list[Found | None] = []
        for use in uses:
            try:
                found.append(self.disambiguator.locate(use))
            except PolysemeError:
                found.append(None)
        return found

    def answers(self, found: Sequence[Found | None]) -> list[Answer]:
        """Return what the disambiguator chooses for each use."""
        chosen = self.disambiguator.answers(list(filter(None, found)), self.encoder)
        return [
            Answer(
                fields["sense"]["id"],
                fields["wordnet"] or "",
                fields["sense"]["wordnet"],
                fields["confidence"],
                fields["decided"],
            )
            if fields
            else Answer()
            for fields in (one and next(chosen) for one in found)
        ]

    def undecided_scores(
        self,
        dataset: str,
        found: Sequence[Found | None],
        answers: Sequence[Answer],
        true_senses: Sequence[Container[str]],
    ) -> list[Score]:
        """Score how often uses are undecided with their true senses in the inventory, and without.

        `answers` are those that were given with all the senses there. Only those uses count that
        have both a true sense and another. The baseline is undecided at random, as often as the
        disambiguator is when the true sense is there.
        """
        before, stripped = [], []
        for one, answer, ids in zip(found, answers, true_senses, strict=True):
            if one and (rest := one[0].without(ids)) and len(rest.options) < len(one[0].options):
                before.append(answer)
                stripped.append((rest, one[1]))
        if not before:
            return []
        present, absent = (
            float(np.mean([not answer.decided for answer in given]))
            for given in (before, self.answers(stripped))
        )
        return [
            Score(
                dataset, f"undecided, true sense {state}", len(before), share, present, "at random"
            )
            for state, share in (("present", present), ("removed", absent))
        ]
