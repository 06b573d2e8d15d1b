"""What both kinds of comparison share: a lemma's stored uses, and a sense's two sides."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from polyseme_services.encoders.tuned.session import DIMENSIONS
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.inventory.describing import Fields
from polyseme_services.senses.inventory.entries import Entry, Example, Sense
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.vectors.centred import unit

FEWEST_LISTED = 14
"""With fewer uses in running text than this, a word's shift may well be chance."""


class Uses(NamedTuple):
    """The stored uses of a lemma that have a sense.

    Attributes:
        places: Where each is among all the lemma's stored uses.
        labels: The place of each one's sense in the entry.
        meanings: The transformer's unit vectors.
        topics: For English, the unit vectors of the topics among the starter's word vectors.
    """

    entry: Entry
    places: Ints
    labels: Ints
    meanings: Floats
    topics: Floats

    @classmethod
    def of(cls, inventory: Inventory, lemma: str) -> "Uses | None":
        """Read a lemma's uses, or return None if it has none."""
        if not ((entry := inventory.entry(lemma)) and any(sense.uses for sense in entry.senses)):
            return None
        pairs = [(at, label) for label, sense in enumerate(entry.senses) for at in sense.uses]
        places, labels = np.array(pairs).T
        meanings, topics = np.hsplit(inventory.uses.vectors(lemma)[places], [DIMENSIONS])
        return cls(entry, places, labels, unit(meanings), unit(topics))

    @property
    def shares(self) -> Floats:
        """Each sense's share of the uses."""
        return np.bincount(self.labels, minlength=len(self.entry.senses)) / len(self.labels)


class Side(NamedTuple):
    """What one of two models has of a meaning. The defaults stand for nothing."""

    id: str = ""
    share: float = 0
    examples: Sequence[Example] = ()

    @classmethod
    def of(cls, entry: Entry, sense: Sense, share: float) -> "Side":
        """Describe one of an entry's senses."""
        return cls(entry.id_of(sense), share, sense.examples)


class Comparer(Protocol):
    """Compares the uses in a text with another model's senses of the same lemma."""

    def shift(self, uses: Uses) -> float | None:
        """Return the shift from 0 to 1, or None if the other model has nothing to compare."""

    def is_listed(self, uses: Uses) -> bool:
        """Tell whether the lemma belongs in a list of words that the user has not chosen."""

    def senses(self, uses: Uses) -> list[Fields]:
        """Return the fields of a `ComparedSense` message for each meaning on either side."""


def compared_sense(sense: Sense, own: Side, other: Side, definition: str = "") -> Fields:
    """Return the fields of a `ComparedSense` message. `definition` is for a sense without one."""
    fields: Fields = {"label": sense.label, "definition": sense.meaning or definition}
    for prefix, side in (("", own), ("other_", other)):
        fields[f"{prefix}id"], fields[f"{prefix}share"] = side.id, round(float(side.share), 3)
        fields[f"{prefix}examples"] = [example._asdict() for example in side.examples]
    return fields
