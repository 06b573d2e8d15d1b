"""A model's words by their ambiguity, and those of them that are terms."""

import re

from polyseme_services.senses.inventory.describing import ambiguity_of_word
from polyseme_services.senses.inventory.entries import DICTIONARY
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.text.language import general_frequencies
from polyseme_services.text.spelling import folded

_LETTER_RUNS = re.compile(r"[^\W\d_]+")
_COMMON_SHARE = 1e-3
"""A word with this share of all running text is no term. About a hundred English words have it."""


def ranked_words(inventory: Inventory, contains: str, only_terms: bool) -> list[str]:
    """Return an inventory's lemmas, the most ambiguous first.

    Only those that hold the text `contains` are listed. With `only_terms`, words with one sense
    are left out, and so are those that are no terms.
    """
    found = inventory.model.derived(_ambiguous_terms if only_terms else _ranking, inventory)
    return [word for word in found if part in word.lower()] if (part := folded(contains)) else found


def glossary_words(inventory: Inventory, only_terms: bool) -> list[str]:
    """List the lemmas for a glossary: the ambiguous terms, the edited ones, and then any others."""
    terms, edited = ranked_words(inventory, "", only_terms=True), inventory.edits.edited
    others = [] if only_terms else ranked_words(inventory, "", only_terms=False)
    return list(dict.fromkeys([*terms, *edited, *others]))


def _ranking(inventory: Inventory) -> list[str]:
    """Return the lemmas that are ranked, the most ambiguous first."""
    return list(inventory.model.derived(_ambiguities, inventory))


def _ambiguities(inventory: Inventory) -> dict[str, float]:
    """Return the ambiguity that is shown for each lemma, from the highest.

    Of a dictionary, only the lemmas that have a vector or an edit count.
    """
    if inventory.origin != DICTIONARY:
        return inventory.ambiguities
    rows, edited = inventory.model.vocabulary.rows, inventory.edits.lemmas
    words = (word for word in inventory.ambiguities if word in rows or word in edited)
    scores = {word: ambiguity_of_word(inventory, word) for word in words}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _ambiguous_terms(inventory: Inventory) -> list[str]:
    """Return the ambiguous words that are terms, the most ambiguous first.

    If the senses were not found in a text, all are terms but numbers and the language's commonest
    words. Those keep varied company, but are not what a reader looks for.
    """
    model = inventory.model
    scores = model.derived(_ambiguities, inventory)
    ambiguous = [word for word, score in scores.items() if score > 0.5]
    if inventory.terms is not None:
        return [word for word in ambiguous if word in inventory.terms]
    shares = general_frequencies(model.manifest["language"])
    numbers = " ".join(map(str, [*range(101), 1000])) if "normalisation" in model.manifest else ""
    spelt = {part for word in model.normalise(numbers) for part in _LETTER_RUNS.findall(word)}

    def is_term(word: str) -> bool:
        """Return whether any run of letters in `word` is neither a number nor very common."""
        parts = _LETTER_RUNS.findall(word.casefold())
        return any(part not in spelt and shares.get(part, 0) < _COMMON_SHARE for part in parts)

    bare, rows = model.vocabulary.unmarked.words, model.vocabulary.rows
    return [word for word in ambiguous if word not in rows or is_term(bare[rows[word]])]
