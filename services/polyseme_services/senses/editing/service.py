"""The handlers of PolysemyService that edit senses. Heavy imports wait for their call."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from polyseme.errors import InvalidArgumentError, quoted
from polyseme.settings import MODEL
from polyseme.v1 import inventory_pb2 as pb
from polyseme.v1 import models_pb2
from polyseme_services.catalogue.descriptions import describe_model
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import field_or_default, open_model
from polyseme_services.runtime.store.shelves import page_of
from polyseme_services.senses.inventory.describing import word_senses
from polyseme_services.senses.inventory.edit_file import Edit
from polyseme_services.senses.inventory.stored import Inventory, open_inventory
from polyseme_services.vectors.model import Model

if TYPE_CHECKING:
    from polyseme_services.senses.editing.changes import Changes

_LAST_REVISION = 10**9


class EditingHandlers(Service):
    """The part of PolysemyService that copies a model, edits its senses, and lists the edits."""

    def copy_model(self, request: pb.CopyModelRequest) -> models_pb2.Model:
        """Copy a model with all that it has, under a new name."""
        from polyseme_services.senses.editing.publishing import copy_model

        destination = self.models.destination(request.name, request.replace)
        folder = copy_model(self.models, request.model or MODEL, destination)
        return describe_model(request.name, folder)

    def add_sense(self, request: pb.AddSenseRequest) -> pb.Edit:
        """Add a sense from a definition and examples."""
        from polyseme_services.senses.editing.operations import add

        given = request.word, request.label, request.definition, request.examples
        return self._edit(request, "add", lambda changes: add(changes, *given))

    def rename_sense(self, request: pb.RenameSenseRequest) -> pb.Edit:
        """Change a sense's label or its definition."""
        from polyseme_services.senses.editing.operations import rename

        given = [field_or_default(request, field, None) for field in ("label", "definition")]
        return self._edit(request, "rename", lambda changes: rename(changes, request.sense, *given))

    def merge_senses(self, request: pb.MergeSensesRequest) -> pb.Edit:
        """Merge some senses of a word into the first of them."""
        from polyseme_services.senses.editing.operations import merge

        given = request.senses, request.label
        return self._edit(request, "merge", lambda changes: merge(changes, *given))

    def split_sense(self, request: pb.SplitSenseRequest) -> pb.Edit:
        """Split a new sense off from another."""
        from polyseme_services.encoders.choice import choose_encoder
        from polyseme_services.senses.editing.splitting import split

        self._check_own(request.model)
        encoder = choose_encoder("", open_model(self.models, request.model), self.is_local)
        given = request.sense, request.examples, request.label, request.definition, encoder
        return self._edit(request, "split", lambda changes: split(changes, *given))

    def remove_sense(self, request: pb.RemoveSenseRequest) -> pb.Edit:
        """Remove a sense."""
        from polyseme_services.senses.editing.operations import remove

        return self._edit(request, "remove", lambda changes: remove(changes, request.sense))

    def move_example(self, request: pb.MoveExampleRequest) -> pb.Edit:
        """Make a sentence an example of one sense alone."""
        from polyseme_services.senses.editing.operations import move

        given = request.sense, request.example, field_or_default(request, "start", None)
        return self._edit(request, "move", lambda changes: move(changes, *given))

    def undo_edit(self, request: pb.UndoEditRequest) -> pb.Edit:
        """Take an edit back."""
        from polyseme_services.senses.editing.history import UNDO, undo

        return self._edit(request, UNDO, lambda changes: undo(changes, request.revision))

    def list_edits(self, request: pb.ListEditsRequest) -> pb.ListEditsResponse:
        """Return one page of the history of a model's senses, the newest edit first."""
        history = open_inventory(open_model(self.models, request.model)).edits.history()
        edits = {f"{_LAST_REVISION - edit.revision:09}": edit for edit in reversed(history)}
        keys, token = page_of(list(edits), request.page_token, request.page_size)
        undone = {edit.undoes for edit in history}
        page = [_message(edits[key], undone=edits[key].revision in undone) for key in keys]
        return pb.ListEditsResponse(edits=page, next_page_token=token)

    def _edit(self, request: Any, action: str, change: Callable[["Changes"], str]) -> pb.Edit:
        """Apply a `change`, which says what it did, to the latest senses of a request's model."""
        self._check_own(request.model)
        with self.models.holding(request.model):
            return self._revise(open_model(self.models, request.model), action, change)

    def _revise(self, model: Model, action: str, change: Callable[["Changes"], str]) -> pb.Edit:
        """Apply a `change` to the senses of a model that is held, and publish the result."""
        from polyseme_services.senses.editing.changes import Changes
        from polyseme_services.senses.editing.publishing import publish_edit

        changes = Changes(inventory := open_inventory(model))
        summary = change(changes)
        if not changes.states:
            return _message(Edit.now(inventory.revision, "none", "Nothing needed to change."))
        edit = Edit.now(inventory.revision + 1, action, summary, changes.undoes)
        publish_edit(changes, edit)
        lemmas = [*changes.states] if len(changes.states) == 1 else []
        return _message(edit, words=[_as_it_is(open_inventory(model), lemma) for lemma in lemmas])

    def _check_own(self, name: str) -> None:
        """Refuse to edit the starter."""
        if (name := name or MODEL) in self.models.bundled:
            raise InvalidArgumentError(
                f"The model {quoted(name)} comes with Polyseme, and cannot be changed. Name one of "
                f"your own with `model`. To make one from it, run: polyseme copy {name} NAME"
            )


def _message(edit: Edit, **fields: Any) -> pb.Edit:
    """Describe an edit, with any further `fields`."""
    revision, time, action, summary, _ = edit
    return pb.Edit(revision=revision, time=time, action=action, summary=summary, **fields)


def _as_it_is(inventory: Inventory, lemma: str) -> dict[str, Any]:
    """Return the fields of a `WordSenses` message with a lemma's main senses."""
    return word_senses(inventory, lemma, inventory.senses(lemma), with_vectors=False)
