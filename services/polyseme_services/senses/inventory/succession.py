"""Handing the ids of a model's senses on to the model that replaces it."""

import json
from collections.abc import Callable
from pathlib import Path

from polyseme_services.senses.inventory.stored import Inventory, inventory_if_any
from polyseme_services.vectors.model import Model

_RETIRED = "retired-ids.json"
"""The file with the ids that a model's name has had, if it has since been without senses."""


def hand_on_ids(open_old: Callable[[], Model], draft: Path, gets_senses: bool) -> Inventory | None:
    """Return the old model's inventory, if the new one in `draft` is to match senses with it.

    Otherwise the old ids are listed in `draft`, so that senses which come later avoid them. A model
    that cannot be read hands nothing on, since replacing it is how it is repaired.
    """
    try:
        old = open_old()
        earlier = inventory_if_any(old)
        # The ids are read even where they are not needed, so that damage shows here.
        ids = _all_ids(earlier) if earlier else retired_ids(old)
    except Exception:  # Each kind of file has errors of its own.
        return None
    if earlier and gets_senses:
        return earlier
    if ids:
        (draft / _RETIRED).write_text(json.dumps(ids), encoding="utf-8")
    return None


def retired_ids(model: Model) -> list[str]:
    """Return the ids that a model's first senses must not have."""
    path = model.folder / _RETIRED
    return json.loads(path.read_bytes()) if path.exists() else []


def _all_ids(inventory: Inventory) -> list[str]:
    """Return the ids of all the senses that an inventory has or has had."""
    entries = filter(None, map(inventory.entry, inventory.ambiguities))
    return [*inventory.redirects, *(one.id_of(sense) for one in entries for sense in one.senses)]
