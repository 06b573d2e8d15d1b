"""Applying a glossary's rows to an inventory, all of them or none."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from polyseme.errors import BadFileError, InvalidArgumentError, PolysemeError, check_range, quoted
from polyseme.progress import check_abandoned
from polyseme_services.senses.editing import operations
from polyseme_services.senses.editing.changes import Changes
from polyseme_services.senses.glossary.rows import Row
from polyseme_services.senses.inventory.entries import Entry, Sense, split_id

_PROBLEMS_SHOWN = 10
_HIGHEST_NUMBER = 9_999


def apply_rows(changes: Changes, rows: Sequence[Row], name: str, is_new: bool) -> str:
    """Add and change senses as the rows of the file `name` say, and say how many.

    A model that `is_new` takes over the rows' ids.

    Raises:
        BadFileError: Some rows cannot be applied. The message names them.
    """
    importer, problems = _Importer(changes, is_new), []
    order = {row.place: number for number, row in enumerate(rows)}

    def attempt(step: Callable[[], None], row: Row) -> None:
        """Do a step for a row, and note its error."""
        check_abandoned()
        try:
            step()
        except PolysemeError as error:
            problems.append((order[row.place], f"{name}, {row.place}: {error}"))

    changes.checks_labels = False
    # Rows with ids go first, so that no new sense takes a number that a later row has.
    for row in sorted(rows, key=lambda row: not row.id):
        attempt(partial(importer.apply, row), row)
    changes.checks_labels = True
    for sense_id, (_, row) in importer.done.items():
        entry, sense = changes.sense(sense_id)
        attempt(partial(changes.check_label, entry.lemma, sense.label, sense.number), row)
    if problems:
        shown = [text.replace("`", "") for _, text in sorted(problems)[:_PROBLEMS_SHOWN]]
        more = [f"{len(problems) - len(shown):,} more rows have problems."]
        raise BadFileError(
            " ".join(["Nothing was imported.", *shown, *more * (len(problems) > len(shown))])
        )
    counts = Counter(what for what, _ in importer.done.values())
    return f"Imported {name}. Senses added: {counts['added']:,}. Changed: {counts['changed']:,}."


class _Importer:
    """Applies rows one by one, and remembers what each has said of its sense.

    Attributes:
        done: For each sense's id, whether it was "added" or "changed", and by which row.
    """

    def __init__(self, changes: Changes, is_new: bool) -> None:
        self._changes, self._is_new = changes, is_new
        self._said: dict[tuple[str, str], tuple[str, str]] = {}
        self.done: dict[str, tuple[str, Row]] = {}

    def apply(self, row: Row) -> None:
        """Apply a row to the sense that it names by its id or its wording, or else add one."""
        changes = self._changes
        if self._is_new:
            row = row._replace(version="")
        elif row.checksums() == row.exported_checksums() and row.id in changes.inventory.redirects:
            return  # Its sense has gone since the export, and the row was not touched.
        if not (row.word or row.id):
            raise InvalidArgumentError("it has no word. Repeat the word in each of its rows.")
        if found := self._sense_of(row):
            self._change(*found, row)
            return
        lemma, number = split_id(row.id) or ("", None)
        if number is not None:
            check_range("The number in the id", number, 1, _HIGHEST_NUMBER)
        word = row.word or lemma.replace("_", " ")
        operations.add(changes, word, row.label, row.definition or "", row.examples, number)
        entry = changes.entry(changes.lemma_for(word))
        sense_id = f"{entry.lemma}#{number or max(sense.number for sense in entry.senses)}"
        self.done[sense_id] = "added", row
        self._agree(sense_id, row, {"label": row.label, "definition": row.definition or ""})

    def _sense_of(self, row: Row) -> tuple[Entry, Sense] | None:
        """Return the sense that a row is about, or None if that is a new one."""
        changes = self._changes
        if row.id and not self._is_new:
            if not split_id(row.id):
                raise InvalidArgumentError(
                    f"{quoted(row.id)} is not the id of a sense, such as bass#2. If the column "
                    "holds ids of your own, give it another heading."
                )
            entry, sense = changes.sense(row.id)
            is_own = row.word in ("", changes.written(entry.lemma))
            if not is_own and changes.lemma_for(row.word) != entry.lemma:
                raise InvalidArgumentError(
                    f"{row.id} is no sense of {quoted(row.word)}. For a new sense, clear the id."
                )
            return entry, sense
        lemma, number = split_id(row.id) or ("", 0)
        entry = changes.entry(changes.lemma_for(row.word or lemma))
        for sense in entry.senses:
            if number:
                is_meant = sense.number == number
            elif row.label:
                is_meant = sense.label.casefold() == row.label.casefold()
            else:
                is_meant = bool(row.definition) and sense.meaning == row.definition
            if is_meant:
                return entry, sense
        return None

    def _change(self, entry: Entry, sense: Sense, row: Row) -> None:
        """Give a sense the cells of its row that differ from it, unless they are as exported."""
        changes, sense_id = self._changes, entry.id_of(sense)
        exported = row.exported_checksums() if row.id else None
        now = Row("", "", sense.label, sense.meaning, ()).checksums()
        cells = {"label": row.label if row.id else "", "definition": row.definition}
        wanted = {}
        for place, (column, text) in enumerate(cells.items()):
            own = row.checksums()[place]
            is_cleared = exported and text == "" and column == "definition"
            if not (text or is_cleared) or (exported and own == exported[place]):
                continue
            if exported and now[place] not in (exported[place], own) and sense_id not in self.done:
                raise InvalidArgumentError(
                    f"the {column} of {sense_id} has also been changed in the model since the "
                    "export. Export again, or clear the row's version to overrule that change."
                )
            wanted[column] = text or ""
        self._agree(sense_id, row, wanted)
        label, definition = wanted.get("label"), wanted.get("definition")
        is_changed = bool(wanted and operations.rename(changes, sense_id, label, definition))
        if row.examples and not (exported and row.checksums()[2] == exported[2]):
            has = {" ".join(e.text.split()) for e in changes.inventory.examples(entry.lemma, sense)}
            word, new = (
                row.word or changes.written(entry.lemma),
                [t for t in row.examples if t not in has],
            )
            found = [changes.example(entry.lemma, word, text) for text in new]
            operations.give_examples(changes, entry.lemma, sense.number, found)
            is_changed |= bool(found)
        if is_changed:
            self.done.setdefault(sense_id, ("changed", row))

    def _agree(self, sense_id: str, row: Row, cells: dict[str, str]) -> None:
        """Refuse a row whose cells differ from those that another row gave the same sense."""
        for column, text in cells.items():
            if text:
                said, place = self._said.setdefault((sense_id, column), (text, row.place))
                if said != text:
                    raise InvalidArgumentError(
                        f"{place} gives the same sense another {column}: {quoted(said)}."
                    )
