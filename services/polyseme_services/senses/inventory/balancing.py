"""Making an entry whole again after its senses have changed."""

from collections.abc import Sequence

from polyseme_services.senses.inventory.entries import SHOWN_EXAMPLES, USER, Entry, Example, Sense

_SURE = 0.99
"""The ambiguity of a word that an edit has made ambiguous. For the reverse, it is one less this."""


def mass(sense: Sense) -> float:
    """Return a sense's probability before any context is seen, up to its entry's total."""
    return sum(fine.prior for fine in sense.fine)


def with_mass(sense: Sense, wanted: float) -> Sense:
    """Scale the priors of a sense's fine senses so that they add up to `wanted`."""
    factor = wanted / mass(sense)
    return sense._replace(fine=[fine._replace(prior=fine.prior * factor) for fine in sense.fine])


def balanced(entry: Entry, senses: Sequence[Sense], sampled: Sequence[Example]) -> Entry:
    """Give an entry new senses, in order, with the weights, shares and examples that follow.

    `sampled` holds the lemma's stored uses. If any sense has some, they decide the weights.
    """
    if not senses:
        return entry._replace(senses=[])
    if total := sum(len(sense.uses) for sense in senses):
        senses = [_by_uses(sense, total, len(senses)) for sense in senses]
    senses = sorted(senses, key=lambda sense: (not sense.is_main, -mass(sense)))
    senses[0] = senses[0]._replace(is_main=True)
    main, whole = [mass(sense) for sense in senses if sense.is_main], sum(map(mass, senses))
    senses = [
        with_mass(sense, mass(sense) / whole)._replace(
            weight=mass(sense) / sum(main), examples=_shown(sense, sampled)
        )
        for sense in senses
    ]
    ambiguity = entry.ambiguity
    if (ambiguity > 0.5) != (len(main) > 1):
        ambiguity = _SURE if len(main) > 1 else 1 - _SURE
    return Entry(entry.lemma, ambiguity, senses)


def _by_uses(sense: Sense, total: int, count: int) -> Sense:
    """Weigh one of `count` senses by its part of the `total` uses.

    One that a user added is expected in other text, however few of the uses it has.
    """
    least = total / (2 * count) if sense.origin == USER else 1
    share = round(len(sense.uses) / total, 2) if sense.uses else None
    return with_mass(sense, max(len(sense.uses), least))._replace(share=share)


def _shown(sense: Sense, sampled: Sequence[Example]) -> list[Example]:
    """Choose the examples that a sense is shown with. Those of its edits come first."""
    by_hand = [example for fine in sense.fine for example in fine.examples or ()]
    found = [*by_hand, *sense.examples, *(sampled[place] for place in sense.uses[:SHOWN_EXAMPLES])]
    return list({example.text: example for example in found}.values())[:SHOWN_EXAMPLES]
