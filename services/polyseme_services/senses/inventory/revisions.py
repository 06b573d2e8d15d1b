"""Writing an inventory's next revision, in which a meaning keeps the id that it had."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from polyseme_services.runtime.arrays import Floats
from polyseme_services.runtime.store.manifest import write_manifest
from polyseme_services.senses.inventory.entries import Entry, Form, split_id
from polyseme_services.senses.inventory.entry_file import write_entries
from polyseme_services.senses.inventory.stored import CENTRE, Inventory

Matches = Mapping[str, str]
"""For each id of the earlier revision, the provisional id of the new sense with that meaning, or
"" if there is none. Of several ids that match one sense, the first stays and the rest redirect."""


def write_revision(
    folder: Path,
    entries: Sequence[Entry],
    centre: Floats,
    earlier: Inventory | None = None,
    matches: Matches | None = None,
    forms: Mapping[str, Form] | None = None,
    **manifest: Any,
) -> None:
    """Write the revision that follows an `earlier` one, or else the first, into `folder`.

    Args:
        entries: The lemmas with their senses, whose numbers are provisional.
        centre: The point on which the model's unit vectors are centred, shape (d,).
        matches: What became of each of the earlier senses.
        forms: The lemmas' other forms and the phrases, under the provisional numbers.
        manifest: Further entries of the manifest.
    """
    gone, matches = earlier.redirects if earlier else {}, matches or {}
    numbers = lasting_numbers(entries, matches, gone)

    def lasting(provisional: str) -> str:
        """Return the lasting id of the sense with a provisional one, and "" for none."""
        return provisional and f"{provisional.rpartition('#')[0]}#{numbers[provisional]}"

    redirects = {old: lasting(matches.get(target, "")) for old, target in gone.items()}
    redirects |= {old: lasting(new) for old, new in matches.items() if lasting(new) != old}
    numbered = (
        entry._replace(
            senses=[one._replace(number=numbers[entry.id_of(one)]) for one in entry.senses]
        )
        for entry in entries
    )
    folder.mkdir(exist_ok=True)
    write_entries(folder, numbered, _renumbered(forms or {}, numbers), redirects)
    np.save(folder / CENTRE, centre)
    write_manifest(folder, revision=earlier.revision + 1 if earlier else 1, **manifest)


def lasting_numbers(
    entries: Iterable[Entry], matches: Matches, gone: Iterable[str]
) -> dict[str, int]:
    """Return the number that each new sense gets, by its provisional id.

    A sense keeps the number of an earlier one of its lemma that matches it. Any other gets a number
    above all that the lemma has ever had, those that are `gone` included.
    """
    highest: dict[str, int] = defaultdict(int)
    numbers: dict[str, int] = {}
    for old in chain(matches, gone):
        lemma, number = split_id(old) or ("", 0)
        highest[lemma] = max(highest[lemma], number)
        if (new := matches.get(old)) and new.rpartition("#")[0] == lemma:
            numbers.setdefault(new, number)
    for entry in entries:
        unused = count(highest[entry.lemma] + 1)
        for provisional in map(entry.id_of, entry.senses):
            numbers[provisional] = numbers.get(provisional) or next(unused)
    return numbers


def _renumbered(forms: Mapping[str, Form], numbers: Mapping[str, int]) -> dict[str, Form]:
    """Put the lasting numbers in place of the provisional ones that the forms' readings hold."""
    return {
        spelling: form._replace(
            readings=[
                one._replace(repeated=[numbers[f"{one.lemma}#{old}"] for old in one.repeated])
                for one in form.readings
            ]
        )
        for spelling, form in forms.items()
    }
