"""Which of an inventory's edits stand, and taking one back."""

from polyseme.errors import InvalidArgumentError, quoted
from polyseme_services.senses.editing.changes import Changes
from polyseme_services.senses.inventory.edit_file import REBUILD, Edit

UNDO = "undo"


def _to_undo(changes: Changes, revision: int) -> Edit:
    """Return the edit that made a revision or, for 0, the last one that stands.

    Raises:
        InvalidArgumentError: There is no such edit, or it cannot be taken back.
    """
    edits, name = changes.inventory.edits, quoted(changes.inventory.model.name)
    history = edits.history()
    rebuilt = max((edit.revision for edit in history if edit.action == REBUILD), default=0)
    undone = {edit.undoes for edit in history}
    standing = [e for e in history if e.action not in (UNDO, REBUILD) and e.revision not in undone]
    if revision and revision in undone:
        raise InvalidArgumentError(f"Revision {revision} of model {name} is undone already.")
    if not (wanted := [edit for edit in standing if revision in (0, edit.revision)]):
        which = f" of revision {revision}" * bool(revision)
        raise InvalidArgumentError(f"Model {name} has no edit{which} to undo.")
    edit = wanted[-1]
    if edit.revision < rebuilt:
        raise InvalidArgumentError(
            f"Revision {edit.revision} cannot be undone, since the senses of model {name} were "
            "found anew after it. Change them with a further edit."
        )
    lemmas = set(edits.changed_by(edit.revision))
    for later in standing[standing.index(edit) + 1 :]:
        if shared := lemmas.intersection(edits.changed_by(later.revision)):
            raise InvalidArgumentError(
                f"Revision {later.revision} changed {quoted(min(shared))} after revision "
                f"{edit.revision}. Undo that one first."
            )
    return edit


def undo(changes: Changes, revision: int) -> str:
    """Give the lemmas that an edit changed their earlier states. The ids that it made retire."""
    inventory, edit = changes.inventory, _to_undo(changes, revision)
    changes.undoes = edit.revision
    for lemma in inventory.edits.changed_by(edit.revision):
        before, now = inventory.edits.state(lemma, edit.revision), inventory.edits.state(lemma)
        restored, present = before.entry or inventory.found.entry(lemma), changes.entry(lemma)
        back = set(map(restored.id_of, restored.senses)) if restored else set()
        ever = [*now.redirects, *map(present.id_of, present.senses)]
        retired = {one: "" for one in ever if one not in back}
        changes.states[lemma] = before._replace(redirects={**retired, **before.redirects})
    return f"Undid revision {edit.revision}: {edit.summary}"
