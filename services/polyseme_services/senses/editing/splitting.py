"""Splitting a sense in two, at the widest gap in it or around some examples."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from polyseme.errors import InvalidArgumentError, check_range
from polyseme_services.encoders.choice import Encoder
from polyseme_services.encoders.interface import Gloss
from polyseme_services.runtime.arrays import Floats, Mask
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.disambiguation.disambiguator import Disambiguator
from polyseme_services.senses.editing import operations
from polyseme_services.senses.editing.changes import Changes
from polyseme_services.senses.induction.grouping import ward_groups
from polyseme_services.senses.induction.sentences import describe_uses
from polyseme_services.senses.inventory.balancing import mass, with_mass
from polyseme_services.senses.inventory.entries import (
    DEFINING_USES,
    NOT_STORED,
    USER,
    Entry,
    Example,
    FineSense,
    Sense,
)
from polyseme_services.senses.limits import MAX_EXAMPLES
from polyseme_services.vectors.centred import unit

_FEWEST_SENTENCES = 4
_ROUNDS = 2
"""The examples' side grows so many times. With more, it would drift to the widest gap."""


def split(
    changes: Changes,
    sense_id: str,
    examples: Sequence[str],
    label: str,
    definition: str,
    encoder: Encoder,
) -> str:
    """Split a new sense off from one, which keeps its id for what is left.

    A dictionary's sense is split between its fine senses, and any other between its sentences. The
    new sense is the part that is like the `examples` or, without any, the smaller one.
    """
    entry, sense = changes.sense(sense_id)
    lemma, definition = entry.lemma, operations.checked_definition(definition)
    check_range("The number of examples", len(examples), 0, MAX_EXAMPLES)
    seeds = [changes.example(lemma, changes.written(lemma), text.strip()) for text in examples]
    is_grouped = not sense.uses and sum(bool(fine.key) for fine in sense.fine) > 1
    divide = _between_fine_senses if is_grouped else _between_sentences
    kept, new = divide(changes, entry, sense, seeds, encoder)
    label = operations.checked_label(label or new.label)
    changes.check_label(lemma, label)
    number = changes.new_number(lemma)
    new = new._replace(number=number, label=label, definition=definition or new.definition)
    if new.origin == USER:
        gloss = operations.gloss_of(changes.written(lemma), label, definition)
        new = new._replace(fine=[new.fine[0]._replace(gloss=gloss)])
    others = [one for one in entry.senses if one.number != sense.number]
    changes.put(lemma, [kept, new, *others])
    operations.give_examples(changes, lemma, number, seeds)
    return f"Split {entry.id_of(new)} ({label}) off from {entry.id_of(sense)}."


def _between_sentences(
    changes: Changes, entry: Entry, sense: Sense, seeds: Sequence[Example], encoder: Encoder
) -> tuple[Sense, Sense]:
    """Divide a sense's sentences, and return the sense that is left and the new one."""
    inventory, lemma = changes.inventory, entry.lemma
    given = {seed.text for seed in seeds}
    own = [one for one in inventory.examples(lemma, sense) if one.text not in given]
    if len(own) < _FEWEST_SENTENCES:
        raise InvalidArgumentError(
            f"{entry.id_of(sense)} has too few sentences to split: {len(own)}, where "
            f"{_FEWEST_SENTENCES} are needed. Add the other meaning as a new sense instead."
        )
    mentions = [changes.reader.mention_in(lemma, one) for one in (*own, *seeds)]
    points = unit(describe_uses(mentions, inventory.model, encoder))
    is_new = _second_part(points[: len(own)], points[len(own) :])
    grammar = grammar_words(inventory.model.manifest["language"])
    sampled, parts = inventory.uses.sentences(lemma), []
    for is_mine in (~is_new, is_new):
        texts = {one.text for one, mine in zip(own, is_mine, strict=True) if mine}
        rest = [one.text for one in own if one.text not in texts]
        compounds = Counter[str]()
        for mention, mine in zip(mentions, is_mine, strict=False):
            compounds.update(dict.fromkeys(mention.compounds, 1 if mine else -4))
        defining = [one for one in own if one.text in texts][:DEFINING_USES]
        fine = sense.fine[0]._replace(vector=NOT_STORED, examples=defining)
        part = sense._replace(
            words=operations.telling_words(
                inventory.model, lemma, [*sorted(texts)] or [*given], rest
            ),
            fine=[fine],
            examples=(),
            uses=[at for at in sense.uses if sampled[at].text in texts],
            compounds=[
                one
                for one, lead in compounds.items()
                if lead > 2 and grammar.isdisjoint(one.split())
            ],
            is_edited=True,
        )
        parts.append(with_mass(part, mass(sense) * max(is_mine.mean(), 1 / len(own))))
    kept, new = parts
    fine = FineSense(new.fine[0].gloss, new.fine[0].prior, examples=new.fine[0].examples)
    label = ", ".join(new.words[:2]) or f"not {sense.label}"
    return kept, new._replace(origin=USER, label=label, fine=[fine], wikidata="", definition="")


def _between_fine_senses(
    changes: Changes, entry: Entry, sense: Sense, seeds: Sequence[Example], encoder: Encoder
) -> tuple[Sense, Sense]:
    """Divide a sense's fine senses, and return the sense that is left and the new one."""
    inventory = changes.inventory
    vectors = inventory.model.derived(Disambiguator, inventory).vectors
    options = [(entry, sense, fine) for fine in sense.fine]
    options += [
        (entry, sense, FineSense(Gloss([entry.lemma], entry.lemma), 1, examples=seeds))
    ] * bool(seeds)
    points = vectors.of_options(options, encoder)
    is_new = _second_part(points[: len(sense.fine)], points[len(sense.fine) :], at_least=1)
    parts = []
    for is_mine in (~is_new, is_new):
        fine = [one for one, mine in zip(sense.fine, is_mine, strict=True) if mine]
        part = sense._replace(fine=fine, is_edited=True)
        share = sense.share and round(sense.share * mass(part) / mass(sense), 2)
        parts.append(part._replace(share=share))
    kept, new = parts
    label = operations.opening_of(new.fine[0].gloss.definition, [one.label for one in entry.senses])
    words = operations.telling_words(
        inventory.model, entry.lemma, [new.fine[0].gloss.definition], []
    )
    return kept, new._replace(label=label, words=words, examples=(), wikidata="", definition=None)


def _second_part(points: Floats, seeds: Floats, at_least: int = 0) -> Mask:
    """Mark the unit vectors that go with the `seeds` or, without any, the lesser of two groups.

    At least so many are marked, and never all.
    """
    if not len(seeds):
        is_second = ward_groups(points @ points.T, 2) == 1
        is_second[-1] |= not is_second.any()
        is_larger = 2 * is_second.sum() > len(points) - is_second[0]
        return ~is_second if is_larger else is_second
    is_second = np.zeros(len(points), bool)
    for _ in range(_ROUNDS):
        near = np.vstack([seeds, points[is_second]]).mean(axis=0)
        lead = points @ (unit(near) - unit(points[~is_second].mean(axis=0)))
        is_second = lead > 0
        is_second[np.argsort(-lead)[:at_least]] = True
        is_second[lead.argmin()] = False
    return is_second
