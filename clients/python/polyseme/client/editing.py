"""The calls that change a model's senses, and that move them to and from a glossary's file."""

from collections.abc import Iterable
from pathlib import Path

from polyseme.arguments import as_path, items_of
from polyseme.client.base.connection import Connection
from polyseme.client.base.documents import sent_document
from polyseme.files import PathLike, fetch, file_kind, saving
from polyseme.messages import to_result
from polyseme.results.base import Results
from polyseme.results.glossary import Edit
from polyseme.results.models import Model
from polyseme.settings import GLOSSARY_FORMATS, MODEL
from polyseme.v1 import inventory_pb2 as pb


class EditingCalls(Connection):
    """The methods of `Client` that edit senses. Each edit is a revision, which can be undone."""

    def copy(self, model: str, name: str, *, replace: bool = False) -> Model:
        """Make a model of your own from another, which is how the starter is edited.

        Args:
            model: The name of the model to copy, such as "starter".
            name: The copy's name, of up to 50 letters, digits, dots, hyphens and underscores.
            replace: Whether to replace a model of that name, with its edits. False by default.

        Returns:
            The copy.

        Raises:
            AlreadyExistsError: The name is taken, and `replace` is not set.
            NotFoundError: There is no such model.
        """
        return to_result(self._call(pb.CopyModelRequest, model=model, name=name, replace=replace))

    def add_sense(
        self,
        word: str,
        *,
        model: str,
        label: str = "",
        definition: str = "",
        examples: Iterable[str] = (),
    ) -> Edit:
        """Add a sense to a word, from a definition and a few examples.

        Args:
            word: A word or phrase, which the model need not have.
            model: The name of a model of your own. `copy` makes one from the starter.
            label: A few words that tell the sense from the word's others. By default they are the
                definition's first.
            definition: What it means.
            examples: Sentences that have the word in this sense. Three are usually enough.

        Returns:
            The edit, with the word's senses as they now are.

        Raises:
            InvalidArgumentError: There is neither a label nor a definition, an example lacks the
                word, or the model is the starter.
            AlreadyExistsError: Another sense of the word has that label.
            NotFoundError: There is no such model.
        """
        fields = {"label": label, "definition": definition, "examples": _listed(examples)}
        return to_result(self._call(pb.AddSenseRequest, word=word, model=model, **fields))

    def rename_sense(
        self, sense: str, label: str | None = None, *, model: str, definition: str | None = None
    ) -> Edit:
        """Change a sense's label, its definition, or both. Its id stays.

        Args:
            sense: The sense's id, such as "bass#2".
            label: Its new label. By default the label stays.
            model: The name of a model of your own. `copy` makes one from the starter.
            definition: Its new definition. By default the definition stays.

        Returns:
            The edit, with the word's senses as they now are.

        Raises:
            UnknownWordError: The model has no such sense, or no longer has it.
            AlreadyExistsError: Another sense of the word has that label.
            NotFoundError: There is no such model.
        """
        fields = {"label": label, "definition": definition}
        return to_result(self._call(pb.RenameSenseRequest, sense=sense, model=model, **fields))

    def merge_senses(self, senses: Iterable[str], *, model: str, label: str = "") -> Edit:
        """Make one sense of several of a word's. The first id stays, and the others lead to it.

        Args:
            senses: The ids of two or more senses of one word.
            model: The name of a model of your own. `copy` makes one from the starter.
            label: The label of the result. By default it is that of the first sense.

        Returns:
            The edit, with the word's senses as they now are.

        Raises:
            InvalidArgumentError: There are fewer than two senses, or they are of different words.
            UnknownWordError: The model has no such sense, or no longer has it.
            NotFoundError: There is no such model.
        """
        ids = _listed(senses, "senses")
        return to_result(self._call(pb.MergeSensesRequest, senses=ids, model=model, label=label))

    def split_sense(
        self,
        sense: str,
        *,
        model: str,
        examples: Iterable[str] = (),
        label: str = "",
        definition: str = "",
    ) -> Edit:
        """Split a new sense off from one that holds two meanings. What is left keeps the id.

        Args:
            sense: The sense's id, such as "bass#2".
            model: The name of a model of your own. `copy` makes one from the starter.
            examples: Sentences that have the meaning to split off. The uses that are like them go
                with them. Without any, the sense is split at its widest gap.
            label: The new sense's label. By default it is made of words that go with it.
            definition: The new sense's definition.

        Returns:
            The edit, with the word's senses as they now are.

        Raises:
            InvalidArgumentError: The sense has too few sentences, or an example lacks the word.
            UnknownWordError: The model has no such sense, or no longer has it.
            NotFoundError: There is no such model.
        """
        fields = {"label": label, "definition": definition, "examples": _listed(examples)}
        return to_result(self._call(pb.SplitSenseRequest, sense=sense, model=model, **fields))

    def remove_sense(self, sense: str, *, model: str) -> Edit:
        """Remove a sense. Its id is never used again.

        Args:
            sense: The sense's id, such as "bass#2".
            model: The name of a model of your own. `copy` makes one from the starter.

        Returns:
            The edit, with the word's senses as they now are.

        Raises:
            UnknownWordError: The model has no such sense, or no longer has it.
            NotFoundError: There is no such model.
        """
        return to_result(self._call(pb.RemoveSenseRequest, sense=sense, model=model))

    def move_example(
        self, sense: str, example: str, *, model: str, start: int | None = None
    ) -> Edit:
        """Make a sentence an example of a sense, and take it from any other.

        Args:
            sense: The id of the sense that the sentence has.
            example: A sentence with the word, as `examples` shows it, or a new one.
            model: The name of a model of your own. `copy` makes one from the starter.
            start: The offset in `example` of the use that is meant. By default it is the first.

        Returns:
            The edit, with the word's senses as they now are.

        Raises:
            InvalidArgumentError: The sentence lacks the word.
            UnknownWordError: The model has no such sense, or no longer has it.
            NotFoundError: There is no such model.
        """
        fields = {"example": example, "start": start}
        return to_result(self._call(pb.MoveExampleRequest, sense=sense, model=model, **fields))

    def undo(self, revision: int = 0, *, model: str) -> Edit:
        """Take an edit back, as a further revision.

        Args:
            revision: The revision that the edit made. The default, 0, means the last that stands.
            model: The name of a model of your own.

        Returns:
            The new edit.

        Raises:
            InvalidArgumentError: There is no such edit, a later one changed the same word, or the
                model has been trained again since.
            NotFoundError: There is no such model.
        """
        return to_result(self._call(pb.UndoEditRequest, model=model, revision=revision))

    def history(self, *, model: str = MODEL) -> Results[Edit]:
        """List the edits of a model's senses.

        Args:
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The edits, newest first.

        Raises:
            NotFoundError: There is no such model.
        """
        return self._all_pages(pb.ListEditsRequest, "edits", model=model)

    def import_glossary(self, path: PathLike, *, model: str, language: str = "") -> Edit:
        """Add and change senses as a glossary's rows say, all in one edit or not at all.

        Args:
            path: A CSV, Excel or JSON file. Its columns are `word` or `term`, `label`,
                `definition`, `example` and, to change a sense, `id`.
            model: The name of a model of your own. If there is none, it is made, with the
                glossary's senses alone.
            language: For a new model, the glossary's language, such as "de". By default it is
                detected.

        Returns:
            The edit, which says how many senses were added and changed.

        Raises:
            BadFileError: The file cannot be read, or some rows have an unknown id or a conflict.
                The message names them.
            InvalidArgumentError: The model is the starter.
        """
        with sent_document(path, "", self._send, self._progress) as document:
            fields = {"document": document, "model": model, "language": language}
            return to_result(self._call(pb.ImportGlossaryRequest, **fields))

    def export_glossary(
        self,
        path: PathLike,
        *,
        model: str = MODEL,
        words: Iterable[str] = (),
        only_terms: bool = False,
        replace: bool = False,
    ) -> Path:
        """Save a model's senses as a glossary, with a row for each.

        Args:
            path: Where to save it. The name ends in .csv, .xlsx, .json or .tbx.
            model: The model's name. The default is "starter", which comes with Polyseme.
            words: The words to save. By default all are, with the ambiguous terms first.
            only_terms: Whether to save only the field's ambiguous terms, and the edited words.
                False by default.
            replace: Whether to overwrite a file that exists. False by default.

        Returns:
            The path of the saved file.

        Raises:
            InvalidArgumentError: The name has another ending.
            AlreadyExistsError: The file exists, and `replace` is not set.
            UnknownWordError: The model lacks one of the words.
            NotFoundError: There is no such model.
        """
        kind = file_kind(target := as_path("path", path), GLOSSARY_FORMATS)
        fields = {"words": _listed(words, "words"), "only_terms": only_terms}
        with saving(target, replace) as file:
            exported = self._run(pb.ExportGlossaryRequest, model=model, format=kind, **fields)
            fetch(self._send, exported.id, file)
        return target


def _listed(texts: Iterable[str], keyword: str = "examples") -> list[str]:
    """List the texts of a caller's argument. A single string is one text."""
    return list(items_of(keyword, texts))
