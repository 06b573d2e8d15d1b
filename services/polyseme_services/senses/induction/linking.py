"""Finding the starter's dictionary sense that some English uses have, if any fits them."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from polyseme.settings import MODEL
from polyseme_services.encoders.loading import DEFAULT, STATIC
from polyseme_services.encoders.topic import TopicEncoder
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.senses.inventory.entries import NOT_STORED, FineSense, Sense
from polyseme_services.senses.inventory.packing import unpacked
from polyseme_services.senses.inventory.stored import Inventory, open_inventory
from polyseme_services.vectors.centred import unit
from polyseme_services.vectors.model import loaded_model

_PARTS = ("NOUN", "VERB", "ADJ", "ADV")
NOUN = _PARTS.index("NOUN")
_PHYSICAL = re.compile(r"%1:(05|06|08|13|20|27):")
"""The sense keys of WordNet's animals, artifacts, body parts, foods, plants and substances."""
_SAMPLED_LEMMAS = 1_500

# These were chosen on the PostgreSQL manual, from words that keep or change their meanings there.
_TOPIC_WEIGHT = 0.6
"""A fit is the cosine of the transformer's vectors, plus that of the topics times this."""
_EVEN_FIT = 0.94
"""At this mean fit, a group of uses is as likely to have a dictionary sense as not."""
_FIT_SCALE = 0.025
_OF_METAPHOR = 0.1
"""The margin asked of a physical thing, whose name a field often borrows, as with "thread"."""
_SHARPNESS = 18
_PRIOR_WEIGHT = 0.35


class Link(NamedTuple):
    """The dictionary sense that a group of uses is nearest to, and the probability that it fits."""

    sense: Sense
    fine: FineSense
    chance: float


class Fits(NamedTuple):
    """How well each use of a lemma fits each of its fine senses in the dictionary.

    Attributes:
        options: The fine senses, each with its sense.
        fits: Shape (uses, options).
        chances: The probability of each sense, if one of them is right, shape (uses, numbers).
    """

    options: list[tuple[Sense, FineSense]]
    fits: Floats
    chances: Floats

    def link(self, places: Ints, is_to_define: bool = False) -> Link:
        """Link the uses at `places` to the sense that most of them would be given.

        If the link `is_to_define` them, a physical thing has to fit better than other senses.
        """
        number = self.chances[places].sum(axis=0).argmax()
        columns = [at for at, (sense, _) in enumerate(self.options) if sense.number == number]
        fits = self.fits[places][:, columns]
        sense, fine = self.options[columns[fits.mean(axis=0).argmax()]]
        margin = _OF_METAPHOR if is_to_define and _PHYSICAL.search(fine.key) else 0
        chance = chance_of(fits.max(axis=1).mean() - margin)
        return Link(sense, fine, float(chance))


class Dictionary:
    """An inventory that was made from a dictionary, with the stored vectors of its senses."""

    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._uses, self._topics = (_mapped(inventory.folder, name) for name in (DEFAULT, STATIC))

    @cached_property
    def topics(self) -> TopicEncoder:
        """The encoder of topics among the dictionary's own word vectors."""
        return TopicEncoder(self.inventory.model, self.inventory.space)

    def fits(self, lemma: str, meanings: Floats, topics: Floats) -> Fits | None:
        """Compare a lemma's uses with its senses, or return None if the dictionary has none.

        `meanings` are the uses' unit vectors from the default encoder, and `topics` from `topics`.
        """
        senses = entry.senses if (entry := self.inventory.entry(lemma)) else ()
        options = [(one, fine) for one in senses for fine in one.fine if fine.vector != NOT_STORED]
        if not options:
            return None
        rows = [fine.vector for _, fine in options]
        fits = meanings @ unpacked(self._uses[rows]).T
        fits += _TOPIC_WEIGHT * topics @ unpacked(self._topics[rows]).T
        priors = np.log([fine.prior for _, fine in options])
        numbers = [sense.number for sense, _ in options]
        chances = softmax(_SHARPNESS * fits + _PRIOR_WEIGHT * priors, axis=1)
        return Fits(options, fits, chances @ np.eye(max(numbers) + 1)[numbers])

    def mean_use(self, fits: Fits) -> Floats:
        """Return the mean of the transformer's vectors of a lemma's senses, weighted by prior."""
        rows, priors = zip(*((fine.vector, fine.prior) for _, fine in fits.options), strict=True)
        return np.average(unpacked(self._uses[list(rows)]), axis=0, weights=priors)

    def may_be_noun(self, word: str) -> bool:
        """Tell whether a written form is most often a noun, or is unknown, as jargon is."""
        priors = defaultdict[str, float](float)
        for reading in self.inventory.readings(word):
            senses = entry.senses if (entry := self.inventory.entry(reading.lemma)) else ()
            own = [fine for sense in senses for fine in sense.fine if reading.allows(fine)]
            total = sum(fine.prior for fine in own)
            for fine in own:
                priors[fine.part] += reading.share * fine.prior / total
        return max(priors, key=priors.__getitem__, default="NOUN") == "NOUN"

    def parts_of_speech(self, meanings: Floats) -> Ints:
        """Return the number of each use's part of speech, such as `NOUN`, by the nearest mean."""
        means = self._means_of_parts
        return (meanings @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1)

    def without_parts(self, meanings: Floats) -> Floats:
        """Take out of some uses' unit vectors the directions in which parts of speech differ."""
        axes, _ = np.linalg.qr((self._means_of_parts[1:] - self._means_of_parts[0]).T)
        return unit(meanings - meanings @ axes @ axes.T)

    @cached_property
    def _means_of_parts(self) -> Floats:
        """The mean vector of frequent words' senses of each part of speech, shape (parts, d)."""
        entries = map(self.inventory.entry, self.inventory.model.words[:_SAMPLED_LEMMAS])
        fine = [f for entry in filter(None, entries) for s in entry.senses for f in s.fine]
        rows = ([f.vector for f in fine if f.part == p and f.vector != NOT_STORED] for p in _PARTS)
        return np.array([unpacked(self._uses[some]).mean(axis=0) for some in rows])


def chance_of(fits: Floats) -> Floats:
    """Return the probability that a dictionary sense is right for uses with a mean fit to it."""
    return expit((fits - _EVEN_FIT) / _FIT_SCALE)


def starter_dictionary() -> Dictionary:
    """Return the starter's inventory as a dictionary, from this process's cache."""
    starter = loaded_model(STARTER, MODEL)
    return starter.derived(Dictionary, open_inventory(starter))


def _mapped(folder: Path, encoder: str) -> Ints:
    """Map an inventory's packed vectors for an encoder into memory."""
    return np.asarray(np.load(folder / f"{encoder}.npy", "r"))
