"""The fine senses that a written form can have, with their priors."""

from collections.abc import Container, Sequence
from copy import copy
from itertools import compress

import numpy as np

from polyseme.errors import check_choice
from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.inventory.describing import Fields, sense_fields
from polyseme_services.senses.inventory.entries import Entry, FineSense, Reading, Sense
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.tokenised import Mention

PARTS_OF_SPEECH = (
    *("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "ADP", "CCONJ", "SCONJ", "DET", "PRON"),
    *("NUM", "PART", "INTJ", "SYM", "PUNCT", "X"),
)
"""The parts of speech of Universal Dependencies."""

_IN_DICTIONARY = {"PROPN": "NOUN", "AUX": "VERB"}
_OTHER_LEMMA = 1e-3
"""If a word is given as a lemma with its part of speech, the prior of any other is cut so far."""

_PRIOR, _OPENS, _RARE = 0, 2, 3
"""The places of three columns in `Candidates.table`."""

Option = tuple[Entry, Sense, FineSense]


class Candidates:
    """The fine senses that some uses of one form choose among, in the order of their senses.

    Attributes:
        word: The word that a result names.
        options: Each fine sense, with its sense and its entry.
        table: For each option, the logarithm of its prior, whether it is a name, whether it is
            the first of its sense, whether that sense is rare, and whether it is a noun, shape
            (options, 5).
        row: The model's row of the word, or −1.
        compounds: The places of the options that each compound, such as "primary ~", speaks for.
        vectors: For each encoder that has needed them, the options' vectors, shape (options, d).
    """

    def __init__(
        self, inventory: Inventory, word: str, readings: Sequence[Reading], part: str
    ) -> None:
        """Gather the senses of `readings`. A `part` of speech narrows them, unless none has it."""
        found = _options(inventory, word, readings, part) or _options(inventory, word, readings, "")
        self.word, self.row = word, inventory.model.vocabulary.rows.get(word, -1)
        self.options = [option for option, _ in found]
        senses = [sense for _, sense, _ in self.options]
        self.table = np.array(
            [
                (
                    prior,
                    fine.is_name,
                    at == 0 or sense is not senses[at - 1],
                    not sense.is_main,
                    fine.part == "NOUN" or fine.is_by_hand,
                )
                for at, ((_, sense, fine), prior) in enumerate(found)
            ]
        )
        self.table[:, _PRIOR] = np.log(self.table[:, _PRIOR])
        self._promote()
        self.compounds: dict[str, list[int]] = {}
        for place, sense in enumerate(senses):
            for compound in sense.compounds:
                self.compounds.setdefault(compound, []).append(place)
        self.vectors: dict[str, Floats] = {}
        self._answers: dict[int, Fields] = {}

    def likeliest(self) -> Option:
        """Return the option that is the most probable before any context is seen."""
        return self.options[self.table[:, _PRIOR].argmax()]

    def heaviest(self) -> tuple[Sense, float]:
        """Return the sense whose fine senses have the highest prior together, and that prior."""
        priors, senses = np.exp(self.table[:, _PRIOR]), self.table[:, _OPENS].cumsum().astype(int)
        totals = np.bincount(senses, priors / priors.sum())
        _, sense, _ = self.options[senses.searchsorted(totals.argmax())]
        return sense, float(totals.max())

    def without(self, ids: Container[str]) -> "Candidates | None":
        """Return the candidates as they would be if the inventory lacked the senses with `ids`."""
        is_kept = [entry.id_of(sense) not in ids for entry, sense, _ in self.options]
        if not any(is_kept):
            return None
        rest = copy(self)
        rest.options, rest.table = list(compress(self.options, is_kept)), self.table[is_kept]
        rest._promote()
        rest.vectors = {name: vectors[is_kept] for name, vectors in self.vectors.items()}
        rest.compounds, rest._answers = {}, {}
        return rest

    def answer(self, place: int) -> Fields:
        """Return the fields of a `Disambiguation` that follow from the option at `place`."""
        if place not in self._answers:
            entry, sense, fine = self.options[place]
            described = sense_fields(entry, sense, sense.weight)
            self._answers[place] = {
                "word": self.word,
                "sense": described,
                "wordnet": fine.key or None,
            }
        return self._answers[place]

    def _promote(self) -> None:
        """If all the senses are rare, as a noun's verbs may be, count the likeliest as main."""
        if self.table[:, _RARE].all():
            senses = self.table[:, _OPENS].cumsum()
            self.table[senses == senses[self.table[:, _PRIOR].argmax()], _RARE] = False


Found = tuple[Candidates, Mention]
"""A use that has been found in its text, with the senses that it can have."""


def dictionary_part(pos: str) -> str:
    """Return what an inventory calls a part of speech of Universal Dependencies, or "" for none.

    Raises:
        InvalidArgumentError: It is no such part of speech.
    """
    if pos := pos.strip().upper():
        check_choice("pos", pos, PARTS_OF_SPEECH)
    return _IN_DICTIONARY.get(pos, pos)


def _options(
    inventory: Inventory, word: str, readings: Sequence[Reading], part: str
) -> list[tuple[Option, float]]:
    """List the fine senses of some readings of `word` that are a `part` of speech, with priors."""
    found = []
    for reading in readings:
        entry = inventory.entry(reading.lemma)
        assert entry
        allowed = [(one, fine) for one in entry.senses for fine in one.fine if reading.allows(fine)]
        share = reading.share / sum(fine.prior for _, fine in allowed)
        if part:  # Someone who knows the part of speech has probably given the lemma too.
            share = share * _OTHER_LEMMA if reading.lemma != word else share / reading.share
        found += [
            ((entry, sense, fine), share * fine.prior)
            for sense, fine in allowed
            if (_may_be(fine, part) if part else sense.number not in reading.repeated)
        ]
    return found


def _may_be(fine: FineSense, part: str) -> bool:
    """Tell whether a fine sense can be a part of speech."""
    return fine.part == part or fine.is_by_hand
