"""The commands that look up a word's neighbours, examples and relations, and that embed texts."""

from typing import Annotated

from polyseme import BadFileError, Client, Failure, InvalidArgumentError, UnknownWordError
from polyseme.cli.inputs import document_file, read_lines
from polyseme.cli.options import FileNames, file_option
from polyseme.cli.output import Output
from polyseme.cli.parsing import FileName


def neighbours(
    client: Client, word: str, *, k: int | None = None, exact: bool, model: str
) -> Output:
    """List the words that are nearest to a word.

    Args:
        k: List this many neighbours. The default is {NEIGHBOURS}.
    """
    [found] = client.neighbours_batch([word], k, model=model, exact=exact)
    return [found] if isinstance(found, Failure) else found.neighbours


neighbors = neighbours


def similarity(client: Client, a: str, b: str, *, model: str) -> Output:
    """Give the cosine between the vectors of two words.

    Args:
        a: This is the first word.
        b: This is the second word.
    """
    return [client.similarity(a, b, model=model)]


def analogy(
    client: Client, a: str, b: str, c: str, *, k: int | None = None, exact: bool, model: str
) -> Output:
    """Answer the question "A is to B as C is to what?".

    Args:
        a: This word starts the known pair, such as man.
        b: This word ends the known pair, such as king.
        c: This word starts the pair to complete, such as woman.
        k: List this many answers. The default is {ANALOGY_ANSWERS}.
    """
    return client.analogy(a, b, c, k, model=model, exact=exact)


def examples(
    client: Client, word: str, *, k: int | None = None, in_order: bool = False, model: str
) -> Output:
    """List sentences with a word, by sense, from the text that a model was trained on.

    Args:
        word: Give a word, a phrase in quotes, or the id of one sense, such as key#2.
        k: List this many sentences. The default is {EXAMPLES}.
        in_order: List the text's first sentences instead, without their senses.
    """
    return client.examples(word, k, model=model, in_order=in_order)


def collocations(client: Client, word: str, *, k: int | None = None, model: str) -> Output:
    """List the words that stand next to a word in the text that a model was trained on.

    Args:
        k: List this many pairs of words. The default is {COLLOCATIONS}.
    """
    return client.collocations(word, k, model=model)


def relations(client: Client, word: str, *, model: str) -> Output:
    """List the synonyms, antonyms, hypernyms and hyponyms of a word, or of a sense: bass#2."""
    return client.relations(word, model=model)


def embed(
    client: Client,
    *texts: str,
    file: Annotated[FileName, file_option("--texts")] = "",
    documents: Annotated[FileNames, file_option("--document")] = (),
    text_field: str = "",
    model: str,
) -> Output:
    """Give a vector for each sentence or document.

    Args:
        texts: Give each text in quotes.
        file: Read a text from each line of this file. Give - for standard input.
        documents: Read this file, such as a PDF, as one text. The option may be repeated.
        text_field: Read this field or column of a document that is a table or has records.
    """
    lines = filter(None, map(str.strip, read_lines(file).splitlines())) if file else ()
    if not ((given := [*texts, *lines]) or documents):
        raise InvalidArgumentError("Give a text, or a file with --texts or --document.")
    results = client.embed_batch(given, model=model)
    for document in documents:
        with document_file(document) as path:
            try:
                results.append(client.embed_document(path, model=model, text_field=text_field))
            except (BadFileError, UnknownWordError) as error:
                results.append(Failure(document, error))
    return results
