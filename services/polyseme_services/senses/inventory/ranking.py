"""A model's words by their ambiguity, filtered, and as a table."""

import re
from collections.abc import Iterator

from polyseme.progress import check_abandoned
from polyseme.results.words import Example
from polyseme_services.senses.inventory.describing import ambiguity_of_word, full_fields
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.text.language import general_frequencies
from polyseme_services.text.spelling import folded

_LETTER_RUNS = re.compile(r"[^\W\d_]+")
_COMMON_SHARE = 1e-3
"""A word with this share of all running text is no term. About a hundred English words have it."""


def ranked_words(inventory: Inventory, contains: str, only_terms: bool) -> list[str]:
    """Return the lemmas that have both senses and a vector, the most ambiguous first.

    Only those that hold the text `contains` are listed. With `only_terms`, words with one sense,
    numbers and the language's commonest words are left out.
    """
    found = inventory.model.derived(_ambiguous_terms if only_terms else _ranking, inventory)
    return [word for word in found if part in word.lower()] if (part := folded(contains)) else found


def _ranking(inventory: Inventory) -> list[str]:
    """Return the lemmas that the model has a vector for, the most ambiguous first."""
    return list(inventory.model.derived(_ambiguities, inventory))


def _ambiguities(inventory: Inventory) -> dict[str, float]:
    """Return the ambiguity that is shown for each lemma that has a vector, from the highest."""
    rows = inventory.model.vocabulary.rows
    scores = {word: score for word, score in inventory.ambiguities.items() if word in rows}
    if inventory.has_dictionary:  # Only such an inventory lists forms.
        scores = {word: ambiguity_of_word(inventory, word) for word in scores}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _ambiguous_terms(inventory: Inventory) -> list[str]:
    """Return the ambiguous words that are terms, the most ambiguous first.

    Numbers and function words keep varied company, but are not what a reader looks for.
    """
    model = inventory.model
    shares = general_frequencies(model.manifest["language"])
    numbers = " ".join(map(str, [*range(101), 1000])) if "normalisation" in model.manifest else ""
    spelt = {part for word in model.normalise(numbers) for part in _LETTER_RUNS.findall(word)}

    def is_term(word: str) -> bool:
        """Return whether any run of letters in `word` is neither a number nor very common."""
        parts = _LETTER_RUNS.findall(word.casefold())
        return any(part not in spelt and shares.get(part, 0) < _COMMON_SHARE for part in parts)

    bare, rows = model.vocabulary.unmarked.words, model.vocabulary.rows
    scores = model.derived(_ambiguities, inventory)
    return [word for word, score in scores.items() if score > 0.5 and is_term(bare[rows[word]])]


def ranking_table(inventory: Inventory, words: list[str]) -> Iterator[list[object]]:
    """Yield a table's headings, and then a line for each of the `words`.

    A line has the word, its ambiguity, each sense's label and definition or else the words that
    name it, and an example of each with its source.
    """
    yield ["word", "ambiguity", "senses", "examples"]
    for word in words:
        check_abandoned()
        found = full_fields(inventory, word, inventory.senses(word), with_vectors=False)
        senses = " | ".join(
            f"{one['label']}: {one['definition']}" if one["definition"] else " ".join(one["words"])
            for one in found["senses"]
        )
        examples = " | ".join(
            f"{sense['id']}: {example['text']} ({Example(**example).place})"
            for sense in found["senses"]
            for example in sense["examples"][:1]
        )
        yield [word, found["ambiguity"], senses, examples]
