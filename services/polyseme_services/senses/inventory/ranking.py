"""A model's words by their ambiguity, filtered, and as a table."""

import re
from collections.abc import Iterator

from polyseme.progress import check_abandoned
from polyseme.results.words import Example
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.text.language import general_frequencies
from polyseme_services.text.spelling import folded

_LETTER_RUNS = re.compile(r"[^\W\d_]+")
_COMMON_SHARE = 1e-3
"""A word with this share of all running text is no term. About a hundred English words have it."""


def ranked_rows(inventory: Inventory, contains: str, only_terms: bool) -> list[int]:
    """Return the rows of the words that have senses, the most ambiguous first.

    Only words that hold the text `contains` are listed. With `only_terms`, words with one sense,
    numbers and the language's commonest words are left out.
    """
    model, words, part = inventory.model, inventory.model.words, folded(contains)
    found = model.derived(_ambiguous_terms, inventory) if only_terms else inventory.ranking.tolist()
    return [row for row in found if part in words[row].lower()] if part else found


def _ambiguous_terms(inventory: Inventory) -> list[int]:
    """Return the rows of the ambiguous words that are terms, the most ambiguous first.

    Numbers and function words keep varied company, but are not what a reader looks for.
    """
    model, rows = inventory.model, inventory.ranking
    shares = general_frequencies(model.manifest["language"])
    numbers = " ".join(map(str, [*range(101), 1000])) if "normalisation" in model.manifest else ""
    spelt = {part for word in model.normalise(numbers) for part in _LETTER_RUNS.findall(word)}

    def is_term(word: str) -> bool:
        """Return whether any run of letters in `word` is neither a number nor very common."""
        parts = _LETTER_RUNS.findall(word.casefold())
        return any(part not in spelt and shares.get(part, 0) < _COMMON_SHARE for part in parts)

    words = model.vocabulary.unmarked.words
    return [row for row in rows[inventory.counts[rows] > 1].tolist() if is_term(words[row])]


def ranking_table(inventory: Inventory, rows: list[int]) -> Iterator[list[object]]:
    """Yield a table's headings, and then a line for each word in `rows`.

    A line has the word, its ambiguity, the words that name each sense, and an example of each with
    its source.
    """
    yield ["word", "ambiguity", "senses", "examples"]
    for row in rows:
        check_abandoned()
        found = inventory.in_full(row, with_vectors=False)
        senses = " | ".join(" ".join(sense["words"]) for sense in found["senses"])
        examples = " | ".join(
            f"{sense['id']}: {example['text']} ({Example(**example).place})"
            for sense in found["senses"]
            for example in sense["examples"][:1]
        )
        yield [inventory.model.words[row], found["ambiguity"], senses, examples]
