"""A model's words by their ambiguity, filtered, and as a table."""

import re
from collections.abc import Iterator

from polyseme.progress import check_abandoned
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.text.language import general_frequencies
from polyseme_services.text.spelling import folded

_PARTS = re.compile(r"[^\W\d_]+")
_COMMON = 1e-3  # Of all running text. About a hundred English words are above it.


def ranked_rows(inventory: Inventory, contains: str, only_terms: bool) -> list[int]:
    model, words, part = inventory.model, inventory.model.words, folded(contains)
    found: list[int] = (
        model.derived(_terms, inventory) if only_terms else inventory.ranking.tolist()
    )
    return [row for row in found if part in words[row].lower()] if part else found


def _terms(inventory: Inventory) -> list[int]:
    """Numbers and function words keep varied company, and are not what a reader looks for."""
    model, rows = inventory.model, inventory.ranking
    shares = general_frequencies(model.manifest["language"])
    numbers = " ".join(map(str, [*range(101), 1000])) if "normalisation" in model.manifest else ""
    spelt = {part for word in model.normalise(numbers) for part in _PARTS.findall(word)}

    def is_term(word: str) -> bool:
        parts = _PARTS.findall(word.casefold())
        return any(part not in spelt and shares.get(part, 0) < _COMMON for part in parts)

    return [row for row in rows[inventory.counts[rows] > 1].tolist() if is_term(model.words[row])]


def ranking_table(inventory: Inventory, rows: list[int]) -> Iterator[list[object]]:
    yield ["word", "ambiguity", "senses", "examples"]
    for row in rows:
        check_abandoned()
        found = inventory.in_full(row, with_vectors=False)
        senses = " | ".join(" ".join(sense["words"]) for sense in found["senses"])
        examples = " | ".join(
            f"{sense['id']}: {example['text']} ({example['file']}, line {example['line']})"
            for sense in found["senses"]
            for example in sense["examples"][:1]
        )
        yield [inventory.model.words[row], found["ambiguity"], senses, examples]
