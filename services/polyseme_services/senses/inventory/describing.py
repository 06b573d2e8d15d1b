"""Describing a word's senses by the fields of the API's messages."""

from typing import Any

from polyseme_services.senses.inventory.entries import NAMING_WORDS, USER, Entry, Sense
from polyseme_services.senses.inventory.stored import Inventory, Listed
from polyseme_services.senses.inventory.vectors import in_model_space

Fields = dict[str, Any]

_DECIMALS = 3


def sense_fields(entry: Entry, sense: Sense, weight: float) -> Fields:
    """Return the fields of a `Sense` message, but for its share, examples and vector."""
    return {
        "id": entry.id_of(sense),
        "weight": round(weight, _DECIMALS),
        "words": sense.words[:NAMING_WORDS],
        "label": sense.label,
        "definition": sense.meaning,
        "origin": USER if sense.is_edited else sense.origin,
        "wordnet": [fine.key for fine in sense.fine if fine.key],
        "wikidata": sense.wikidata,
        "rare": not sense.is_main,
    }


def word_fields(inventory: Inventory, word: str, listed: list[Listed] | None = None) -> Fields:
    """Describe a word by the fields that a `Prediction` and `WordSenses` share.

    Those are its ambiguity and the senses that are `listed`, which by default are its main ones.
    A word without senses has a note that says why.
    """
    if not (main := inventory.senses(word)):
        return {"note": inventory.why_none(word)}
    return {
        "senses": [sense_fields(*one) for one in listed or main],
        "ambiguous": len(main) > 1,
        "ambiguity": round(ambiguity(main), _DECIMALS + 1),
    }


def word_senses(
    inventory: Inventory, word: str, listed: list[Listed], with_vectors: bool
) -> Fields:
    """Return the fields of a `WordSenses` message for a word and the senses to show of it.

    With `with_vectors`, each sense also gets its vector.
    """
    fields = word_fields(inventory, word, listed)
    for described, (entry, sense, _) in zip(fields.get("senses", ()), listed, strict=True):
        described["share"] = sense.share
        described["examples"] = [example._asdict() for example in sense.examples]
        if with_vectors:
            described["vector"] = in_model_space(inventory, entry, sense).tolist()
    return {"word": word, "revision": inventory.revision, **fields}


def ambiguity(main: list[Listed]) -> float:
    """Score from 0 to 1 the ambiguity of a form that has these main senses.

    It is that of its most ambiguous lemma, mirrored in one half if it would be on the wrong side.
    A form of two lemmas is ambiguous even if neither is, and a verb's past may be clear where the
    verb is spelt like an unrelated noun.
    """
    score = max(one.entry.ambiguity for one in main)
    return score if (score > 0.5) == (len(main) > 1) else 1 - score


def ambiguity_of_word(inventory: Inventory, word: str) -> float:
    """Return the ambiguity that a word is shown with, or −1 if it has no senses.

    A form such as "works" is shown with the senses of "work" too. Any other word has its own
    lemma's ambiguity, for which its senses need not be read.
    """
    if inventory.form(word).readings:
        return ambiguity(inventory.senses(word))
    return inventory.ambiguities.get(word, -1)
