"""The commands that list words' meanings, and that tell which meaning a sentence uses."""

import sys
from contextlib import ExitStack
from typing import Annotated, Any

from cyclopts import Parameter

from polyseme import Client, Failure, InvalidArgumentError, WordSenses
from polyseme.arguments import as_path
from polyseme.cli.inputs import WordList, document_file, require_sentences
from polyseme.cli.options import SentenceFile, file_option
from polyseme.cli.output import Output, saved_file
from polyseme.cli.parsing import FileName, UsageError
from polyseme.errors import check_range
from polyseme.results.senses import ranking_table
from polyseme.settings import AMBIGUOUS_WORDS, MODEL, TAG_FORMATS
from polyseme.spreadsheet import save_table


def senses(client: Client, words: WordList, *, all: bool = False, model: str) -> Output:
    """List the meanings of words, with definitions and examples.

    Args:
        all: List the rare senses too.
    """
    return client.senses_batch(words.require(), model=model, all=all)


def disambiguate(
    client: Client,
    word: str | None = None,
    *sentences: str,
    file: SentenceFile = "",
    text: str | None = None,
    document: Annotated[FileName | None, file_option("--document")] = None,
    text_field: str = "",
    pos: str = "",
    encoder: str = "",
    model: str,
) -> Output:
    """Tell which sense a word has in sentences, or every ambiguous word in a text.

    Args:
        word: Disambiguate this word in each of the sentences.
        sentences: Give each sentence in quotes.
        file: Read a sentence from each line of this file. Give - for standard input.
        text: Disambiguate all the words of this text, instead of one word in sentences.
        document: Disambiguate all the words of this file, such as a PDF, and give each one's line
            or page. Give - for standard input.
        text_field: Read this field or column of a document that is a table or has records.
        pos: Take the word as this part of speech, such as NOUN, VERB, ADJ or ADV.
        encoder: Use default, static, or this Hugging Face model or folder.
    """
    if text is not None and document is not None:
        raise UsageError("Give --text or --document, and not both.")
    is_whole_text = text is not None or document is not None
    if is_whole_text == (word is not None) or (is_whole_text and (file or pos)):
        raise InvalidArgumentError("Give a word and sentences, or else --text or --document.")
    if document is not None:
        with document_file(document) as path:
            return client.disambiguate_document(
                path, model=model, text_field=text_field, encoder=encoder
            )
    if word is None:
        return client.disambiguate_text(text or "", model=model, encoder=encoder)
    uses = [(word, sentence, None, pos) for sentence in require_sentences(sentences, file)]
    return client.disambiguate_batch(uses, model=model, encoder=encoder)


def tag(
    client: Client,
    *paths: FileName,
    output: Annotated[FileName | None, file_option("--output", "-o")] = None,
    format: Annotated[str, Parameter(choices=TAG_FORMATS)] = "",
    word_list: WordList,
    encoder: str = "",
    text_field: str = "",
    from_data: bool = False,
    replace: bool,
    model: str,
) -> Output | None:
    """Tell the senses of the ambiguous words in files or folders, each with its exact place.

    The tags are printed as they come. If a run is cut off, the same command goes on from there.

    Args:
        paths: Tag these documents, tables or archives, or folders of them.
        output: Save the tags in this file instead of printing them.
        format: Write this format. The default is the ending of --output, or else jsonl.
        encoder: Use default, static, or this Hugging Face model or folder.
        text_field: Read this field or column of records and tables.
        from_data: Find the paths under the folder POLYSEME_DATA, and upload nothing.
    """
    if not paths:
        raise UsageError("Name at least one file or folder to tag.")
    if format == "parquet" and output is None:
        raise UsageError("Parquet cannot be printed. Name a file with --output.")
    with ExitStack() as copies:
        made = client.export_tags(
            [copies.enter_context(document_file(path)) for path in paths],
            sys.stdout.buffer if output is None else output,
            format=format,
            model=model,
            words=word_list.read(),
            encoder=encoder,
            text_field=text_field,
            from_data=from_data,
            replace=replace,
        )
    if output is None:
        return [*made.notes] or None
    return [saved_file(as_path("output", output), format) | {"tags": made.tags}, *made.notes]


def ambiguous(
    client: Client,
    *,
    top: int | None = None,
    only_terms: bool = False,
    word_list: WordList,
    path: Annotated[FileName | None, file_option("--csv")] = None,
    replace: bool,
    model: str,
) -> Output:
    """List a model's most ambiguous words, or rank your own list.

    Args:
        top: List this many words. The default is {AMBIGUOUS_WORDS}, or all of --words.
        only_terms: List only the field's own terms that have several senses.
        path: Save the list in this file, for a spreadsheet, instead of printing it.
    """
    if not word_list:
        count = AMBIGUOUS_WORDS if top is None else top
        if path is None:
            return client.ambiguous(count, model=model, only_terms=only_terms)
        options: dict[str, Any] = {"model": model, "only_terms": only_terms, "replace": replace}
        return [saved_file(client.export_ambiguous(path, count, **options), "csv")]
    if top is not None:
        check_range("top", top, 1, 2**31 - 1)
    ranked = client.rank_words(word_list.read(), model=model)
    words = [one for one in ranked if isinstance(one, WordSenses) and one.ambiguous >= only_terms]
    failures = [one for one in ranked if isinstance(one, Failure)]
    if path is None:
        return [*words[:top], *failures]
    save_table(target := as_path("path", path), ranking_table(words[:top]), replace)
    return [saved_file(target, "csv"), *failures]


def compare(
    client: Client, model: str, other: str = MODEL, *, top: int | None = None, word_list: WordList
) -> Output:
    """List the words that mean something else in one model than in another.

    Args:
        model: Take the words of this model, which was trained on text.
        other: Compare it with this model. The starter stands for general English.
        top: List this many words. The default is {SHIFTED_WORDS}, or all of --words.
    """
    return client.compare(model, other, top=top, words=word_list.read() if word_list else None)


def induce(
    client: Client,
    word: str,
    *sentences: str,
    file: SentenceFile = "",
    encoder: str = "",
    model: str,
) -> Output:
    """Group your sentences by what a word means in them.

    Args:
        sentences: Give each sentence in quotes.
        file: Read a sentence from each line of this file. Give - for standard input.
        encoder: Use default, static, or this Hugging Face model or folder.
    """
    return client.induce(word, require_sentences(sentences, file), model=model, encoder=encoder)


def evaluate_planted(client: Client, *, pairs: int | None = None, seed: int, model: str) -> Output:
    """Score the senses found for homonyms that are planted in a trained model's text.

    Args:
        pairs: Merge at most this many pairs of words into homonyms. The default is {PLANTED_PAIRS}.
    """
    return [client.evaluate_planted(model=model, pairs=pairs, seed=seed)]


def evaluate_senses(client: Client, *paths: FileName, encoder: str = "", model: str) -> Output:
    """Score the senses on public sets that people have labelled, beside trivial baselines.

    Args:
        paths: Find the files of the all-words sets, CoarseWSD-20, MCL-WiC, TWSI, eDom, ChainNet
            and SemEval-2010 among these files and folders.
        encoder: Use default, static, or this Hugging Face model or folder.
    """
    return client.evaluate_senses(paths, model=model, encoder=encoder)


def evaluate_semeval(client: Client, folder: FileName, *, encoder: str = "", model: str) -> Output:
    """Score the grouping of sentences on SemEval-2010 Task 14.

    Args:
        folder: Read the task's .xml and .key files from this folder.
        encoder: Use default, static, or this Hugging Face model or folder.
    """
    return client.evaluate_semeval(folder, model=model, encoder=encoder)
