"""Correct a model's senses, and move them to and from a glossary."""

from typing import Annotated

from cyclopts import Parameter

from polyseme import Client
from polyseme.cli.inputs import WordList, document_file, require_sentences
from polyseme.cli.options import SentenceFile
from polyseme.cli.output import Output, saved_file
from polyseme.cli.parsing import FileName, Repeated

Examples = Annotated[Repeated, Parameter(name="--example", metavar="SENTENCE")]


def export(
    client: Client,
    path: str,
    *,
    only_terms: bool = False,
    word_list: WordList,
    replace: bool,
    model: str,
) -> Output:
    """Save the senses as a glossary, in a .csv, .xlsx, .json or .tbx file.

    Args:
        only_terms: Save only the field's ambiguous terms, and the words that were edited.
    """
    saved = client.export_glossary(
        path, model=model, words=word_list.read(), only_terms=only_terms, replace=replace
    )
    return [saved_file(saved)]


def import_(client: Client, file: FileName, *, language: str = "", model: str) -> Output:
    """Add and change senses as a glossary says. A model that does not exist is made from it.

    Args:
        file: Read this CSV, Excel or JSON file. Its columns are word or term, label, definition,
            example and, to change a sense, id.
        language: Take a new model's glossary to be in this language, such as de. By default it is
            detected.
    """
    with document_file(file) as path:
        return [client.import_glossary(path, model=model, language=language)]


def add(
    client: Client,
    word: str,
    *,
    label: str = "",
    definition: str = "",
    examples: Examples = (),
    file: SentenceFile = "",
    model: str,
) -> Output:
    """Add a sense to a word, from a definition and a few examples.

    Args:
        label: Name the sense by these few words. The default is the definition's first.
        definition: Say what it means.
        examples: Give a sentence that has this sense. The option may be repeated.
        file: Read an example from each line of this file.
    """
    given = _sentences(examples, file)
    return [client.add_sense(word, model=model, label=label, definition=definition, examples=given)]


def rename(
    client: Client,
    sense: str,
    *,
    label: str | None = None,
    definition: str | None = None,
    model: str,
) -> Output:
    """Change a sense's label or its definition.

    Args:
        sense: Change the sense with this id, such as bass#2.
        label: Name it by these few words.
        definition: Say what it means.
    """
    return [client.rename_sense(sense, label, model=model, definition=definition)]


def merge(client: Client, *senses: str, label: str = "", model: str) -> Output:
    """Make one sense of several of a word's.

    Args:
        senses: Merge the senses with these ids into the first, whose id stays.
        label: Name the result by these few words. The default is the first sense's label.
    """
    return [client.merge_senses(senses, model=model, label=label)]


def split(
    client: Client,
    sense: str,
    *,
    examples: Examples = (),
    file: SentenceFile = "",
    label: str = "",
    definition: str = "",
    model: str,
) -> Output:
    """Split a new sense off from one that holds two meanings.

    Args:
        sense: Split the sense with this id, which stays with what is left.
        examples: Split off the uses that are like this sentence. The option may be repeated.
            Without it, the sense is split at its widest gap.
        file: Read such a sentence from each line of this file.
        label: Name the new sense by these few words.
        definition: Say what the new sense means.
    """
    given = _sentences(examples, file)
    return [
        client.split_sense(sense, model=model, examples=given, label=label, definition=definition)
    ]


def remove(client: Client, sense: str, *, model: str) -> Output:
    """Remove a sense.

    Args:
        sense: Remove the sense with this id, such as bass#2.
    """
    return [client.remove_sense(sense, model=model)]


def move(
    client: Client, sense: str, example: str, *, start: int | None = None, model: str
) -> Output:
    """Make a sentence an example of a sense, and take it from any other.

    Args:
        sense: Give the sentence to the sense with this id.
        example: Give the sentence in quotes, as polyseme examples shows it, or a new one.
        start: Take the use that starts at this offset. The default is the first.
    """
    return [client.move_example(sense, example, model=model, start=start)]


def history(client: Client, *, model: str) -> Output:
    """List the edits, the newest first."""
    return client.history(model=model)


def undo(client: Client, revision: int = 0, *, model: str) -> Output:
    """Take an edit back.

    Args:
        revision: Take back the edit that made this revision. The default is the last that stands.
    """
    return [client.undo(revision, model=model)]


def _sentences(typed: Repeated, file: str) -> list[str]:
    """List the sentences that were typed, and then the lines of any file that are not blank."""
    return [line for line in require_sentences(typed, file) if line.strip()] if file else [*typed]
