"""Comparing the uses of a word in a text with the dictionary's senses of general English."""


from polyseme_services.senses.induction.linking import Dictionary
from polyseme_services.senses.inventory.stored import Inventory


class GeneralEnglish:
    """A `Comparer` with a dictionary's senses."""

    def __init__(self, own: Inventory, other: Inventory) -> None:
        self._dictionary = other.model.derived(Dictionary, other)

    def _fits(self, uses):
        return self._dictionary.fits(uses.entry.lemma, uses.meanings, uses.topics)
