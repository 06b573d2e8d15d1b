"""The changes of one edit, gathered over a revision before they are published as the next."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from polyseme.errors import (
    AlreadyExistsError,
    InvalidArgumentError,
    UnknownWordError,
    check_range,
    quoted,
)
from polyseme_services.senses.inventory.balancing import balanced
from polyseme_services.senses.inventory.edit_file import State
from polyseme_services.senses.inventory.entries import USER, Entry, Example, Sense, split_id
from polyseme_services.senses.inventory.stored import Inventory
from polyseme_services.senses.limits import LONGEST_PHRASE, MAX_EXAMPLE_LENGTH
from polyseme_services.senses.mentions import Reader
from polyseme_services.text.spelling import phrase_spelling, untied
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

_OUTER_SIGN = re.compile(r"^[.#$@+*&%~]+|[+#*%]+$")
BY_HAND = "added by hand"
"""What stands for the file of an example that a user gave."""


class Changes:
    """An inventory as it would be with the changes made so far.

    Attributes:
        states: The new state of each lemma that has changed.
        checks_labels: Whether a label is checked when it is given. An import checks all at its end,
            so that two can be swapped.
        undoes: The revision that the changes take back, or 0.
    """

    def __init__(self, inventory: Inventory) -> None:
        self.inventory, self.states, self.undoes = inventory, dict[str, State](), 0
        self.checks_labels = True
        self.reader = inventory.model.derived(Reader, inventory.model)

    def entry(self, lemma: str) -> Entry:
        """Return a lemma's entry, which has no senses if the lemma has none."""
        changed = self.states.get(lemma, State()).entry
        return changed or self.inventory.entry(lemma) or Entry(lemma, 0, [])

    def lemma_for(self, typed: str) -> str:
        """Return the lemma under which a sense of a typed word belongs. It may be a new one.

        An inflected form stands for its lemma, unless it has capitals, as the acronym "AIDS" has.
        """
        check_range("The length of `word`", len(typed.strip()), 1, MAX_WORD_LENGTH)
        inventory = self.inventory
        if typed in inventory.model.vocabulary.rows and inventory.entry(typed):
            return typed
        words = inventory.model.normalise(typed)
        if not 0 < len(words) <= LONGEST_PHRASE:
            raise InvalidArgumentError(
                f"`word` must be a word, or a phrase of up to {LONGEST_PHRASE} words; got "
                f"{quoted(typed)}."
            )
        try:
            spelling = inventory.find(typed, suggest=False)
        except UnknownWordError:
            if (bare := _OUTER_SIGN.sub("", typed)) != typed:
                raise InvalidArgumentError(
                    f"{quoted(typed)} cannot be a term, since a text's words are read without the "
                    f"signs around them. Give it as a sense of {quoted(bare)}."
                ) from None
            spelling = phrase_spelling(words)
        readings = inventory.readings(spelling)
        may_be_form = typed.islower() and inventory.origin != USER
        is_form = may_be_form and len(readings) == 1 and not inventory.entry(spelling)
        return readings[0].lemma if is_form else spelling

    def sense(self, sense_id: str) -> tuple[Entry, Sense]:
        """Return the sense with an id, and its entry.

        Raises:
            InvalidArgumentError: The text is no id.
            UnknownWordError: No sense has the id. One that has gone is not taken for its successor,
                since whoever names it has not seen that change.
        """
        if not (parts := split_id(sense_id)):
            raise InvalidArgumentError(
                f"{quoted(sense_id)} is not the id of a sense, such as bass#2. `polyseme senses` "
                "shows a word's ids."
            )
        entry = self.entry(parts[0])
        if not entry.senses and f"{parts[0]}#{parts[1]}" not in self.inventory.redirects:
            entry = self.entry(self.lemma_for(parts[0]))
        for sense in entry.senses:
            if sense.number == parts[1]:
                return entry, sense
        target = self.inventory.redirects.get(f"{entry.lemma}#{parts[1]}")
        ids = ", ".join(map(entry.id_of, entry.senses)) or "none"
        why = "has no" if target is None else "no longer has"
        remedy = f"It was merged into {target}." if target else f"The word's senses are: {ids}."
        name = quoted(self.inventory.model.name)
        raise UnknownWordError(f"Model {name} {why} sense {quoted(sense_id)}. {remedy}")

    def new_number(self, lemma: str) -> int:
        """Return a number that no sense of a lemma has ever had."""
        present = (sense.number for sense in self.entry(lemma).senses)
        return max([self._highest_retired.get(lemma, 0), *present]) + 1

    def check_label(self, lemma: str, label: str, *allowed: int) -> None:
        """Refuse a label that a sense of the lemma has, unless its number is `allowed`."""
        entry = self.entry(lemma)
        for sense in entry.senses if self.checks_labels else ():
            if sense.label.casefold() == label.casefold() and sense.number not in allowed:
                raise AlreadyExistsError(
                    f"{entry.id_of(sense)} has the label {quoted(label)} already. Choose another "
                    "label, or change that sense."
                )

    def written(self, lemma: str) -> str:
        """Return a lemma as a text would have it: as a user first wrote it, or else with spaces."""
        for sense in self.entry(lemma).senses:
            if sense.fine[0].is_by_hand:
                return sense.fine[0].gloss.words[0]
        vocabulary = self.inventory.model.vocabulary
        is_identifier = lemma in vocabulary.rows and vocabulary.is_identifier(
            vocabulary.rows[lemma]
        )
        return lemma if is_identifier else untied(lemma).replace("_", " ")

    def example(self, lemma: str, word: str, text: str, start: int | None = None) -> Example:
        """Return the lemma's stored use with this text, or else a new one of `word` in it."""
        check_range("The length of an example", len(text), 1, MAX_EXAMPLE_LENGTH)
        senses = self.entry(lemma).senses
        kept = [one for sense in senses for one in self.inventory.examples(lemma, sense)]
        for known in (*kept, *self.inventory.uses.sentences(lemma)):
            if known.text.split() == text.split() and start in (None, known.start):
                return known
        return Example(text, BY_HAND, 0, None, *self.reader.find(word, text, start).span)

    def put(
        self, lemma: str, senses: Sequence[Sense], redirects: Mapping[str, str] | None = None
    ) -> None:
        """Give a lemma new senses, and retire the ids in `redirects`."""
        state = self.states.get(lemma) or self.inventory.edits.state(lemma)
        entry = balanced(self.entry(lemma), senses, self.inventory.uses.sentences(lemma))
        self.states[lemma] = State(entry, {**state.redirects, **(redirects or {})}, is_edited=True)

    def replace(self, lemma: str, sense: Sense) -> None:
        """Put a changed sense in the place of the one with its number."""
        changed = sense._replace(is_edited=True)
        senses = self.entry(lemma).senses
        self.put(lemma, [changed if one.number == sense.number else one for one in senses])

    @cached_property
    def _highest_retired(self) -> dict[str, int]:
        """The highest number of each lemma's senses that have gone."""
        highest = defaultdict[str, int](int)
        for lemma, number in filter(None, map(split_id, self.inventory.redirects)):
            highest[lemma] = max(highest[lemma], number)
        return highest
