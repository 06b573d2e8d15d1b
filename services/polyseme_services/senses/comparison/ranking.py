"""Comparing two models' words, and ranking them by their shift."""

from polyseme.errors import InvalidArgumentError, MissingDataError, quoted
from polyseme.progress import check_abandoned
from polyseme_services.encoders.loading import DEFAULT
from polyseme_services.senses.comparison.general_english import GeneralEnglish
from polyseme_services.senses.comparison.sides import Comparer, Uses
from polyseme_services.senses.comparison.two_texts import TwoTexts
from polyseme_services.senses.inventory.describing import Fields
from polyseme_services.senses.inventory.entries import CORPUS, DICTIONARY
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.limits import FEWEST_USES
from polyseme_services.vectors import model as models

_SIDES = "id", "share", "examples"


class Comparison:
    """Two models side by side. One may have a dictionary's senses, and the rest are from texts."""

    def __init__(self, first: Inventory, second: Inventory) -> None:
        """Check that the models can be compared.

        Raises:
            InvalidArgumentError: They are in different languages.
            MissingDataError: One has no uses that the default encoder has read.
        """
        ours, theirs = (one.model.manifest["language"] for one in (first, second))
        if ours and theirs and ours != theirs:
            raise InvalidArgumentError(
                f"The models are in different languages: {quoted(first.model.name)} in "
                f"{quoted(ours)}, and {quoted(second.model.name)} in {quoted(theirs)}. Name two of "
                "one language."
            )
        self._is_swapped = first.origin == DICTIONARY and second.origin != DICTIONARY
        self._own, self._other = (second, first) if self._is_swapped else (first, second)
        _check_has_uses(self._own)
        self._comparer: Comparer
        if self._other.origin == DICTIONARY:
            self._comparer = GeneralEnglish(self._own, self._other)
        else:
            _check_has_uses(self._other)
            self._comparer = TwoTexts(self._other)

    def most_shifted(self, top: int) -> list[Fields]:
        """Return the fields of a `Comparison` message for each of the `top` words.

        Raises:
            MissingDataError: The models have no word in common that is used often enough.
        """
        shifts = {}
        for lemma in self._own.ambiguities:
            check_abandoned()
            uses = Uses.of(self._own, lemma)
            if uses and self._comparer.is_listed(uses) and not self._is_numeral(lemma):
                shifts[lemma] = self._comparer.shift(uses)
        if not (ranked := sorted((-s, lemma) for lemma, s in shifts.items() if s is not None)):
            raise MissingDataError(
                "There is too little text to compare: no word that both models have occurs "
                f"{FEWEST_USES} times. Train on more text."
            )
        return [self.of_word(lemma) for _, lemma in ranked[:top]]

    def of_word(self, typed: str, suggest: bool = False) -> Fields:
        """Return the fields of a `Comparison` message for a word.

        Raises:
            UnknownWordError: The first model lacks the word.
            MissingDataError: Either has too few uses of it.
        """
        lemma = self._own.lemmas_of([typed], suggest)[0]
        uses = Uses.of(self._own, lemma)
        if not uses or (shift := self._comparer.shift(uses)) is None:
            name = (self._other if uses else self._own).model.name
            raise MissingDataError(
                f"Model {quoted(name)} has too few uses of {quoted(lemma)} to compare."
            )
        senses = self._comparer.senses(uses)
        if self._is_swapped:
            senses = sorted(map(_swapped, senses), key=lambda sense: -sense["share"])
        return {"word": lemma, "shift": round(shift, 4), "senses": senses}

    def _is_numeral(self, lemma: str) -> bool:
        """Tell whether a text has a lemma in digits, as "127" is read with the word "hundred"."""
        texts = (one for one in (self._own, self._other) if one.origin == CORPUS)
        firsts = (use for one in texts for use in one.uses.sentences(lemma)[:1])
        return any(not use.text[use.start or 0].isalpha() for use in firsts)


def _swapped(sense: Fields) -> Fields:
    """Exchange the two sides of a `ComparedSense`."""
    ours = {f"other_{name}": sense[name] for name in _SIDES}
    return sense | ours | {name: sense[f"other_{name}"] for name in _SIDES}


def _check_has_uses(inventory: Inventory) -> None:
    """Raise `MissingDataError` unless the default encoder has read a model's text."""
    model = inventory.model
    if inventory.origin == CORPUS and inventory.manifest["encoder"] == DEFAULT:
        return
    if not (model.folder / models.CORPUS).exists():
        why = "It has no text. Name a model that was trained on one."
    elif not model.manifest["language"]:
        why = "Its language is not known. Train it again with --language."
    else:
        why = f"The default encoder has not read its text. Run: polyseme fit --model {model.name}"
    raise MissingDataError(f"Model {quoted(model.name)} cannot be compared. {why}")
