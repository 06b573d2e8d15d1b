"""A model's words by their ambiguity, filtered, and as a table."""

from collections.abc import Iterator

from polyseme.progress import check_abandoned
from polyseme_services.index.spelling import folded
from polyseme_services.polysemy.senses.inventory import Inventory


def ranked_rows(inventory: Inventory, contains: str, only_ambiguous: bool) -> list[int]:
    rows, words, part = inventory.ranking, inventory.model.words, folded(contains)
    found: list[int] = (rows[inventory.counts[rows] > 1] if only_ambiguous else rows).tolist()
    return [row for row in found if part in words[row].lower()] if part else found


def ranking_table(inventory: Inventory, rows: list[int]) -> Iterator[list[object]]:
    yield ["word", "ambiguity", "senses", "examples"]
    for row in rows:
        check_abandoned()
        found = inventory.in_full(row, with_vectors=False)
        senses = " | ".join(" ".join(sense["words"]) for sense in found["senses"])
        examples = " | ".join(
            f"{sense['id']}: {example['text']} ({example['file']})"
            for sense in found["senses"]
            for example in sense["examples"][:1]
        )
        yield [inventory.model.words[row], found["ambiguity"], senses, examples]
