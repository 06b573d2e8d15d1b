"""A model's inventory of senses, and the look-up from a word to them. It needs NumPy alone."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.errors import MissingDataError, UnknownWordError, quoted
from polyseme_services.catalogue.descriptions import SENSES, why_no_senses
from polyseme_services.runtime.arrays import Ints
from polyseme_services.runtime.store.manifest import read_manifest
from polyseme_services.runtime.store.shelves import resolve_link
from polyseme_services.senses.inventory.edit_file import EditFile
from polyseme_services.senses.inventory.edited import EditedEntries
from polyseme_services.senses.inventory.entries import (
    DICTIONARY,
    USER,
    VECTORS,
    Entries,
    Entry,
    Example,
    Reading,
    Sense,
    split_id,
)
from polyseme_services.senses.inventory.entry_file import ENTRIES, EntryFile
from polyseme_services.senses.inventory.table import SenseTable
from polyseme_services.senses.inventory.uses import UseFile
from polyseme_services.senses.limits import FEWEST_USES, MOST_WORDS
from polyseme_services.text.spelling import folded, phrase_spelling, standard_spelling
from polyseme_services.vectors.centred import CentredVectors
from polyseme_services.vectors.model import CORPUS, Model
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH

CENTRE = "centre.npy"
"""The file with the point on which the model's unit vectors are centred for its senses."""
TERMS = "terms.json"
"""The file that lists the lemmas which belong to the field of the model's text."""

_CACHED_WORDS = 1 << 15
_LISTED_READING = 0.15
"""A form that is another lemma's in a smaller share of its uses is not given that one's senses."""


class Listed(NamedTuple):
    """A sense that a word can have, with its lemma's entry, and its weight among the word's."""

    entry: Entry
    sense: Sense
    weight: float


def use_counts(model: Model) -> Ints | None:
    """Return how often a model's text has each word, counting a repeated sentence only once.

    A model without its text gives its own counts, or None if it has none.
    """
    from polyseme_services.corpus.shards import Corpus

    if not (model.folder / CORPUS).exists():
        return model.counts
    return model.derived(Corpus, model.folder / CORPUS).counts_once[: len(model)]


def inventory_if_any(model: Model) -> "Inventory | None":
    """Open the present revision of a model's senses, or return None if it has none."""
    folder = resolve_link(model.folder / SENSES)
    return model.derived(Inventory, model, folder) if folder.exists() else None


def open_inventory(model: Model) -> "Inventory":
    """Open a model's senses, or raise `MissingDataError` if it has none."""
    if not (inventory := inventory_if_any(model)):
        raise MissingDataError(why_no_senses(model.name))
    return inventory


class Inventory:
    """One revision of a model's senses, which never changes."""

    def __init__(self, model: Model, folder: Path, cached_words: int = _CACHED_WORDS) -> None:
        """Open the revision of the senses of `model` that is in `folder`, with empty caches."""
        self.cached_words = cached_words
        self.model, self.folder, self.manifest = model, folder, read_manifest(folder)
        self.revision: int = self.manifest.get("revision", 1)
        older = DICTIONARY if "dictionary" in self.manifest else VECTORS
        self.origin: str = self.manifest.get("origin", older)
        """Where it was made from: a dictionary, a corpus's uses, vectors, or a user's glossary."""
        self.edits, self.uses = EditFile(folder), UseFile(folder)
        self.found: Entries
        """The entries without the edits."""
        if (folder / ENTRIES).exists():
            self.found, self._centre = EntryFile(folder), np.load(folder / CENTRE)
        else:
            self.found = table = SenseTable.load(model, folder)
            self._centre = table.centre
        self._entries = EditedEntries(self.found, self.edits) if self.edits.lemmas else self.found
        self.entry = lru_cache(cached_words)(self._entries.entry)
        self.form = lru_cache(cached_words)(self._entries.form)

    @cached_property
    def space(self) -> CentredVectors:
        """The model's vectors, centred as they were when the senses were found."""
        return CentredVectors(self.model.vectors, self._centre)

    @cached_property
    def ambiguities(self) -> dict[str, float]:
        """Each lemma's ambiguity, from the highest to the lowest."""
        return self._entries.ambiguities()

    @cached_property
    def redirects(self) -> Mapping[str, str]:
        """For each id of an earlier revision that has gone, the id in its place, or else ""."""
        return self._entries.redirects()

    @cached_property
    def terms(self) -> frozenset[str] | None:
        """The lemmas of the text's field, with any edited ones, or None if those are not known."""
        if not (self.folder / TERMS).exists():
            return None
        return frozenset([*json.loads((self.folder / TERMS).read_bytes()), *self.edits.edited])

    def find(self, typed: str, suggest: bool = True) -> str:
        """Return a word as the model spells it or, if that lacks it, as the inventory does.

        Raises:
            InvalidArgumentError: The word is empty or too long.
            UnknownWordError: Neither has it. With `suggest`, the message offers near spellings.
        """
        vocabulary = self.model.vocabulary
        has_others = self.origin != VECTORS or self.edits.lemmas
        if has_others and typed not in vocabulary.rows and len(typed) <= MAX_WORD_LENGTH:
            if self.readings(spelt := folded(standard_spelling(typed, ""))):
                return spelt
            words = self.model.normalise(typed.replace("_", " "))
            # "C++" must not pass for the letter, but "Mr." may pass for "mr".
            is_whole = len(words) > 1 or words == [spelt.removesuffix(".")]
            if is_whole and self.readings(spelt := phrase_spelling(words)):
                return spelt
        return self.model.words[vocabulary.find(typed, suggest)]

    def find_sense(self, sense_id: str) -> Listed | None:
        """Return the sense with this id, or the one that it was merged into. None is for no id.

        Raises:
            UnknownWordError: The text has the shape of an id, and no sense has or replaces it.
        """
        if not (parts := split_id(sense_id)) or sense_id in self.model.vocabulary.rows:
            return None
        wanted = f"{parts[0]}#{parts[1]}"
        if wanted not in self.redirects:
            wanted = f"{self.find(parts[0])}#{parts[1]}"
        lemma, number = split_id(self.redirects.get(wanted, wanted)) or ("", 0)
        for sense in entry.senses if (entry := self.entry(lemma)) else ():
            if entry and sense.number == number:
                return Listed(entry, sense, sense.weight)
        why = "no longer has" if wanted in self.redirects else "has no"
        raise UnknownWordError(
            f"Model {quoted(self.model.name)} {why} sense {quoted(wanted)}. "
            f"Ask for the senses of {quoted(parts[0])}."
        )

    def readings(self, spelling: str) -> Sequence[Reading]:
        """List the ways to take a written form. There are none if it has no senses."""
        if listed := self.form(spelling).readings:
            return listed
        return [Reading(spelling)] if self.entry(spelling) else self._unlisted_readings(spelling)

    def lemmas_of(self, typed: Iterable[str], suggest: bool = True) -> list[str]:
        """List the lemmas that some typed words stand for, each once.

        Raises:
            UnknownWordError: The model lacks one of the words.
            MissingDataError: One has no senses.
        """
        lemmas = []
        for word in (self.find(one, suggest) for one in typed):
            if not (readings := self.readings(word)):
                raise MissingDataError(self.why_none(word))
            lemmas += [word] if self.entry(word) else [reading.lemma for reading in readings]
        return list(dict.fromkeys(lemmas))

    def examples(self, lemma: str, sense: Sense) -> list[Example]:
        """List all the sentences that are kept for a sense: those of its edits, and its uses."""
        sampled = self.uses.sentences(lemma) if sense.uses else []
        by_hand = (example for fine in sense.fine for example in fine.examples or ())
        found = [*sense.examples, *by_hand, *(sampled[place] for place in sense.uses)]
        return list({example.text: example for example in found}.values())

    def senses(self, word: str, with_rare: bool = False) -> list[Listed]:
        """List the main senses that a written form can have, heaviest first, and then any rare.

        They are those of the lemmas that it is a form of. Their weights add up to one.
        """
        found: list[Listed] = []
        for reading in self.readings(word):
            entry = self.entry(reading.lemma)
            assert entry
            if reading == (word, (), 1, ()) and not with_rare:
                return [Listed(entry, one, one.weight) for one in entry.senses if one.is_main]
            found += _of_reading(entry, reading, word)
        found.sort(key=lambda one: (not one.sense.is_main, -one.weight))
        if found and not found[0].sense.is_main:  # As for "bettered", which is only a rare verb.
            found[0] = found[0]._replace(sense=found[0].sense._replace(is_main=True))
        found = [one for one in found if with_rare or one.sense.is_main]
        total = sum(one.weight for one in found)
        return [one._replace(weight=one.weight / total) for one in found]

    def why_none(self, word: str) -> str:
        """Return a sentence that says why one of the model's words has no senses."""
        if self.origin == USER or self.edits.lemmas.get(word):
            return f"{quoted(word)} has no senses in this model. `polyseme inventory add` adds one."
        counts, fewest = use_counts(self.model), FEWEST_USES
        why = f"senses are found for the {MOST_WORDS:,} most frequent words"
        row = self.model.vocabulary.rows[word]
        if counts is not None and self.model.counts is not None and counts[row] < fewest:
            apart = " apart from repeated sentences" if counts[row] < self.model.counts[row] else ""
            why = f"the text has it {counts[row]} times{apart}, and senses need {fewest}"
        return f"{quoted(word)} is too rare to judge: {why}."

    def _unlisted_readings(self, spelling: str) -> list[Reading]:
        """Read an inflected form that is not listed, since the text lacked it or its lemma."""
        if self.origin in (DICTIONARY, VECTORS) and not self.edits.lemmas:
            return []
        from polyseme_services.senses.forms import inflected_from

        rest, tie, last = spelling.rpartition("_")
        bases = (
            rest + tie + base for base in inflected_from(self.model.manifest["language"])(last)
        )
        if self.origin in (DICTIONARY, VECTORS):
            bases = (base for base in bases if base in self.edits.lemmas)
        return [Reading(base) for base in bases if self.entry(base)][:1]


def _of_reading(entry: Entry, reading: Reading, word: str) -> list[Listed]:
    """List the senses that a form can have as one lemma, weighted by that reading's share.

    A sense is rare for the form if the reading is, or if another reading has the same meaning.
    """
    priors = [sum(fine.prior for fine in one.fine if reading.allows(fine)) for one in entry.senses]
    is_usual = reading.share >= _LISTED_READING or reading.lemma == word
    return [
        Listed(
            entry,
            sense._replace(
                is_main=sense.is_main and is_usual and sense.number not in reading.repeated
            ),
            reading.share * prior / sum(priors),
        )
        for sense, prior in zip(entry.senses, priors, strict=True)
        if prior
    ]
