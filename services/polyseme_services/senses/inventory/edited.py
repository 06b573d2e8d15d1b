"""The entries that were found, as the edits have changed them."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from polyseme_services.senses.inventory.edit_file import EditFile
from polyseme_services.senses.inventory.entries import Entries, Entry, Form, Reading


class EditedEntries:
    """The `Entries` that result from laying edits over others."""

    def __init__(self, found: Entries, edits: EditFile) -> None:
        self._found, self._edits = found, edits

    def entry(self, lemma: str) -> Entry | None:
        """Return a lemma's entry, or None if there is none."""
        entry = self._edits.state(lemma).entry or self._found.entry(lemma)
        return entry if entry and entry.senses else None

    def form(self, spelling: str) -> Form:
        """Return what is listed under a written form, as the edits have left it."""
        readings, phrases = self._found.form(spelling)
        if any(one.lemma in self._edits.lemmas for one in readings):
            kept = list(filter(self._has_senses, readings))
            # A sense that only repeats another reading's is needed once that one's are gone.
            if len(kept) < len(readings) or not any(map(self._has_own_senses, kept)):
                kept = [one._replace(repeated=()) for one in kept]
            readings = kept
        is_unlisted = readings and all(one.lemma != spelling for one in readings)
        if is_unlisted and spelling in self._edits.lemmas and self.entry(spelling):
            readings = [Reading(spelling), *readings]
        return Form(readings, {**phrases, **self._phrases.get(spelling, {})})

    def ambiguities(self) -> dict[str, float]:
        """Return each lemma's ambiguity, from the highest to the lowest."""
        scores = self._found.ambiguities()
        for lemma in self._edits.lemmas:
            scores.pop(lemma, None)
            if entry := self.entry(lemma):
                scores[lemma] = entry.ambiguity
        return dict(sorted(scores.items(), key=lambda pair: -pair[1]))

    def redirects(self) -> Mapping[str, str]:
        """Map each id that has gone to the id that is now in its place, or to ""."""
        targets = dict(self._found.redirects())
        for lemma in self._edits.lemmas:
            targets |= self._edits.state(lemma).redirects
        for gone, target in targets.items():
            while target in targets:
                target = targets[gone] = targets[target]
        return targets

    @cached_property
    def _phrases(self) -> dict[str, dict[str, float]]:
        """The rest of each edited phrase under its first word, with the plural ending too."""
        phrases = defaultdict[str, dict[str, float]](dict)
        for lemma in self._edits.edited:
            first, _, rest = lemma.partition("_")
            if rest:
                phrases[first] |= {rest: 1.0, f"{rest}s": 1.0, f"{rest}es": 1.0}
        return phrases

    def _has_senses(self, reading: Reading) -> bool:
        """Tell whether any sense is left for a reading."""
        return self._has_own_senses(reading._replace(repeated=()))

    def _has_own_senses(self, reading: Reading) -> bool:
        """Tell whether a reading has a sense that is not just another reading's."""
        senses = entry.senses if (entry := self.entry(reading.lemma)) else ()
        own = (sense for sense in senses if sense.number not in reading.repeated)
        return any(reading.allows(fine) for sense in own for fine in sense.fine)
