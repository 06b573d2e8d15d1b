"""The commands that list words' meanings, and that tell which meaning a sentence uses."""

from typing import Annotated

from polyseme import Client, InvalidArgumentError
from polyseme.cli.inputs import WordList, document_file, require_sentences
from polyseme.cli.options import file_option
from polyseme.cli.output import Output, saved_file
from polyseme.cli.parsing import FileName, UsageError
from polyseme.settings import AMBIGUOUS_WORDS

SentenceFile = Annotated[FileName, file_option("--sentences")]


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


def ambiguous(
    client: Client,
    *,
    top: int = AMBIGUOUS_WORDS,
    only_terms: bool = False,
    path: Annotated[FileName | None, file_option("--csv")] = None,
    replace: bool,
    model: str,
) -> Output:
    """List a model's most ambiguous words.

    Args:
        top: List this many words.
        only_terms: Leave out words with one sense, numbers, and the language's commonest words.
        path: Save the list in this file, for a spreadsheet, instead of printing it.
    """
    if path is None:
        return client.ambiguous(top, model=model, only_terms=only_terms)
    saved = client.export_ambiguous(path, top, model=model, only_terms=only_terms, replace=replace)
    return [saved_file(saved, "csv")]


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
