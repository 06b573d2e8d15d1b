"""Telling which of a model's senses are those that it had before it was built again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from polyseme_services.senses.inventory.entries import Entry, Example, Sense
from polyseme_services.senses.inventory.vectors import naming_rows
from polyseme_services.vectors.centred import CentredVectors, unit
from polyseme_services.vectors.model import Model

_SAME_MEANING = 0.5
"""Two senses of a word are one meaning if the means of their naming words have this cosine."""
FEWEST_SHARED = 3
"""With this many sentences in both samples, those decide what became of a sense."""


@dataclass(frozen=True)
class Matcher:
    """Compares senses by the words that name them, in a new model with its centred vectors."""

    model: Model
    space: CentredVectors

    def match(
        self, old: Entry, old_uses: Sequence[Example], new: Entry, new_uses: Sequence[Example]
    ) -> list[tuple[float, Sense | None]]:
        """Return, for each old sense, how sure the match is, and the new sense with its meaning.

        That is the one which has most of its sentences, if the samples share enough of those.
        Otherwise it is the one with its dictionary sense, or else with the nearest naming words.
        """
        owners = {new_uses[at].text: place for place, s in enumerate(new.senses) for at in s.uses}
        found: list[tuple[float, Sense | None]] = []
        for sense, by_words in zip(old.senses, self.nearest(old.senses, new.senses), strict=True):
            texts = {one.text for one in (*sense.examples, *(old_uses[at] for at in sense.uses))}
            votes = Counter(owners[text] for text in sorted(texts & owners.keys()))
            keys = {fine.key for fine in sense.fine if fine.key}
            linked = [one for one in new.senses if any(fine.key in keys for fine in one.fine)]
            if votes.total() >= FEWEST_SHARED:
                [(place, count)] = votes.most_common(1)
                found.append((count, new.senses[place]))
            else:
                found.append((1, linked[0]) if linked else by_words)
        return found

    def nearest(
        self, senses: Sequence[Sense], others: Sequence[Sense]
    ) -> list[tuple[float, Sense | None]]:
        """Return each sense's cosine with the nearest of the `others`, and that if it is near."""
        rows = naming_rows(self.model, [*senses, *others])
        means = unit(self.space.directions(rows).sum(axis=1))
        return [
            (float(row.max()), others[row.argmax()] if row.max() >= _SAME_MEANING else None)
            for row in means[: len(senses)] @ means[len(senses) :].T
        ]
