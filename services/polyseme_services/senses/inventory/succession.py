"""Handing the ids and the edits of a model's senses on to the senses that replace them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.errors import InvalidArgumentError, MissingDataError, quoted
from polyseme_services.catalogue.descriptions import SENSES
from polyseme_services.runtime.arrays import Floats
from polyseme_services.senses.inventory.carrying import carried_over
from polyseme_services.senses.inventory.edit_file import EDITS, REBUILD, Edit, EditFile, State
from polyseme_services.senses.inventory.entries import Entry, Form
from polyseme_services.senses.inventory.matching import Matcher
from polyseme_services.senses.inventory.revisions import Matches, write_revision
from polyseme_services.senses.inventory.stored import Inventory, inventory_if_any
from polyseme_services.senses.inventory.uses import UseFile
from polyseme_services.vectors.centred import CentredVectors
from polyseme_services.vectors.model import Model

_RETIRED = "retired-ids.json"
"""The file with the ids that a model's name has had, if it has since been without senses."""


class FoundSenses(NamedTuple):
    """Senses under provisional numbers, whose vectors and uses are in their folder already.

    Attributes:
        centre: The point on which the model's unit vectors are centred, shape (d,).
        forms: The lemmas' other forms, and the phrases.
        manifest: Entries for the inventory's manifest.
    """

    entries: Sequence[Entry]
    centre: Floats
    forms: Mapping[str, Form]
    manifest: Mapping[str, Any]


def write_successor(
    folder: Path, model: Model, found: FoundSenses, earlier: Inventory | None = None
) -> None:
    """Finish the inventory in `folder`, with the ids and the edits of any `earlier` one."""
    entries = {entry.lemma: entry for entry in found.entries}
    matches: Matches = dict.fromkeys(retired_ids(model), "")
    if earlier:
        matcher, uses = Matcher(model, CentredVectors(model.vectors, found.centre)), UseFile(folder)
        edited = earlier.edits.edited
        for lemma in edited:
            entries[lemma] = carried_over(lemma, earlier, entries.get(lemma), uses, matcher)
        entries = {lemma: entry for lemma, entry in entries.items() if entry.senses}
        matches = _matches(earlier, entries, found.forms, uses, matcher)
        if earlier.edits.history():
            summary = "Found the senses anew, and kept the edits."
            states = dict.fromkeys(edited, State(is_edited=True))
            earlier.edits.write_next(
                folder, Edit.now(earlier.revision + 1, REBUILD, summary), states
            )
    write_revision(
        folder, [*entries.values()], found.centre, earlier, matches, found.forms, **found.manifest
    )


def hand_on_ids(old: Path | None, name: str, draft: Path, gets_senses: bool) -> Inventory | None:
    """Return the inventory of the model in `old`, if its successor in `draft` gets senses too.

    Otherwise the old ids are listed in `draft`, so that senses which come later avoid them. A model
    that cannot be read hands nothing on, since replacing it is how it is repaired.

    Raises:
        InvalidArgumentError: The old senses have edits, and the new model gets no senses.
        MissingDataError: They have edits, and cannot be read.
    """
    if not old:
        return None
    try:
        earlier = inventory_if_any(model := Model(old, name))
        # The ids are read even where they are not needed, so that damage shows here.
        ids = _all_ids(earlier) if earlier else retired_ids(model)
    except Exception as error:  # Each kind of file has errors of its own.
        if (old / SENSES / EDITS).exists():
            raise MissingDataError(
                f"Model {quoted(name)} was kept, since it has edits and cannot be read. Try again "
                "or, to discard the edits, delete it first."
            ) from error
        return None
    if not gets_senses:
        refuse_losing_edits(old, name)
    if earlier and gets_senses:
        return earlier
    if ids:
        (draft / _RETIRED).write_text(json.dumps(ids), encoding="utf-8")
    return None


def refuse_losing_edits(old: Path, name: str) -> None:
    """Raise `InvalidArgumentError` if the senses of the model in `old` have edits."""
    if EditFile(old / SENSES).edited:
        raise InvalidArgumentError(
            f"The senses of model {quoted(name)} have edits, which a model without senses would "
            "lose. Drop `vectors_only`, or choose another name."
        )


def retired_ids(model: Model) -> list[str]:
    """Return the ids that a model's first senses must not have."""
    path = model.folder / _RETIRED
    return json.loads(path.read_bytes()) if path.exists() else []


def _matches(
    earlier: Inventory,
    entries: Mapping[str, Entry],
    forms: Mapping[str, Form],
    uses: UseFile,
    matcher: Matcher,
) -> Matches:
    """Match each earlier sense to a new one of its lemma, or of the lemma that it is a form of."""
    pairs: list[tuple[float, str, str]] = []
    for old in filter(None, map(earlier.entry, earlier.ambiguities)):
        ids, readings = list(map(old.id_of, old.senses)), forms.get(old.lemma, Form()).readings
        new = entries.get(old.lemma) or entries.get(readings[0].lemma if readings else "")
        if earlier.edits.lemmas.get(old.lemma):
            pairs += [(1, same, same) for same in ids]
        elif new:
            sampled = earlier.uses.sentences(old.lemma), uses.sentences(new.lemma)
            matched = zip(ids, matcher.match(old, sampled[0], new, sampled[1]), strict=True)
            pairs += [(sure, was, new.id_of(now) if now else "") for was, (sure, now) in matched]
        else:
            pairs += [(0, gone, "") for gone in ids]
    return {old: target for _, old, target in sorted(pairs, reverse=True)}


def _all_ids(inventory: Inventory) -> list[str]:
    """Return the ids of all the senses that an inventory has or has had."""
    entries = filter(None, map(inventory.entry, inventory.ambiguities))
    return [*inventory.redirects, *(one.id_of(sense) for one in entries for sense in one.senses)]
