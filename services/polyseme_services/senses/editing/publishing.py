"""Publishing an edit as the next revision of a model's senses, and making models to edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polyseme.errors import quoted
from polyseme_services.catalogue.descriptions import SENSES
from polyseme_services.handlers.shelves import STARTER
from polyseme_services.runtime.store.manifest import MANIFEST, read_manifest, write_manifest
from polyseme_services.runtime.store.shelves import Destination, Shelf, draft_in, make_replaceable
from polyseme_services.runtime.work import silent
from polyseme_services.senses.editing.changes import Changes
from polyseme_services.senses.inventory.edit_file import EDITS, Edit
from polyseme_services.senses.inventory.entries import USER
from polyseme_services.senses.inventory.revisions import write_revision
from polyseme_services.senses.inventory.sharing import share_files
from polyseme_services.senses.inventory.stored import open_inventory
from polyseme_services.vectors.model import Model


def publish_edit(changes: Changes, edit: Edit) -> None:
    """Publish some changes as the next revision. The caller must be holding the model."""
    inventory = changes.inventory
    with draft_in(inventory.model.folder) as draft:
        share_files(inventory.folder, draft, MANIFEST, EDITS)
        inventory.edits.write_next(draft, edit, changes.states)
        rest = {key: value for key, value in inventory.manifest.items() if key != "format_version"}
        write_manifest(draft, **rest | {"revision": edit.revision})
        title = f"The list of senses of model {quoted(inventory.model.name)}"
        Destination(inventory.model.folder / SENSES, title, replace=True).publish(draft, silent)


def copy_model(models: Shelf, name: str, destination: Destination) -> Path:
    """Publish a copy of a model, and return its folder. It shares the files of one in the store."""
    models.folder.mkdir(exist_ok=True)
    with draft_in(models.folder) as draft:
        with models.holding(name):
            share_files(models.find(name), draft, is_bundled=name in models.bundled)
        if (draft / SENSES).exists():
            make_replaceable(draft / SENSES)
        with models.holding(destination.link.name):
            return destination.publish(draft, silent)


@contextmanager
def glossary_model(models: Shelf, name: str, language: str) -> Iterator[Model]:
    """Yield a new model with the starter's vectors and no senses, and then publish it."""
    destination = models.destination(name, replace=False)
    with draft_in(models.folder) as draft:
        share_files(STARTER, draft, SENSES, MANIFEST, is_bundled=True)
        note = "Its senses are a glossary's, and its word vectors are the starter's."
        write_manifest(draft, **read_manifest(STARTER) | {"language": language, "notes": [note]})
        centre = open_inventory(Model(STARTER, name)).space.centre
        write_revision(draft / SENSES, [], centre, origin=USER)
        yield Model(draft, name)
        destination.publish(draft, silent)
