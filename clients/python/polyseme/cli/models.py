"""The commands that make, export, list and delete models and corpora."""

from dataclasses import fields
from typing import Annotated, Any

from cyclopts import Parameter

from polyseme import Client, NotFoundError, TextSettings, TrainingSettings
from polyseme.cli.options import SHARED, Preset, file_option, option
from polyseme.cli.output import Output, saved_file
from polyseme.cli.parsing import FileName, UsageError
from polyseme.errors import quoted
from polyseme.files import export_format
from polyseme.settings import EXPORT_FORMATS, MODEL

NewName = Annotated[str, Parameter(alias="--model", metavar="NAME", help="Name the new model.")]
_NEW_MODEL_OPTIONS = (
    SHARED["labels"],
    option("vectors_only", bool, False, "Leave the senses and the predictor to polyseme fit."),
    option("replace", bool, False, "Overwrite a model of that name if there is one."),
)
_SETTING_OPTIONS = tuple(
    option(one.name, one.type, one.default, choices=one.metadata.get("choices"), group=title)
    for title, kind in (("Reading the text", TextSettings), ("Training", TrainingSettings))
    for one in fields(kind)
)
_MATRIX_OPTIONS = (
    option(
        "words",
        Annotated[FileName, file_option("--words")],
        None,
        "Take a word for each row of a bare matrix from this list, table or JSON vocabulary.",
    ),
    option("column", str, "", "Take that table's words from this heading or column number."),
    option("tensor", str, "", "Read the matrix of this name from a .npz or safetensors file."),
)
Importing = Annotated[Any, _MATRIX_OPTIONS + _NEW_MODEL_OPTIONS]
Training = Annotated[Any, _NEW_MODEL_OPTIONS + _SETTING_OPTIONS]


def train(
    client: Client, *paths: FileName, name: NewName, from_data: bool = False, **given: Training
) -> Output:
    """Make a model from text, with its senses and its predictor.

    Args:
        paths: Train on these documents, tables or archives, or on folders of them.
        from_data: Find the paths under the folder POLYSEME_DATA, and upload nothing.
        language: Take the text to be in this language, such as en. By default it is detected.
        normalisation: Give "thesis" to split words at all punctuation.
        text_field: Read this field or column of records and tables. The default is text, or else
            the obvious one of prose.
        phrase_passes: Join frequent pairs, as in new_york, this many times. Give 0 to keep single
            words.
        phrase_threshold: Join a pair if it has this score. A higher one gives fewer phrases.
        phrase_decay: Multiply the threshold for phrases by this after each pass.
        algorithm: Train by skip-gram (sgns), or by continuous bag of words (cbow).
        dimensions: Give each vector this length.
        epochs: Pass over the text this many times. The default is higher for a small text.
        window: Take at most this many context words on each side.
        negatives: Draw this many noise words for each window.
        noise_exponent: Draw noise words by their count to this power.
        sample: Thin out the words that are more frequent than this. By default, a small text is
            thinned less.
        min_count: Leave out the words that occur less often than this.
        max_words: Keep only this many of the most frequent words. The default, 0, keeps all.
        learning_rate: Start at this learning rate. The default is twice as high for cbow.
        min_learning_rate: Let the learning rate fall linearly to this.
        batch_size: Take this many windows in one step. The default, 0, means 1, or 640 on a GPU.
        device: Train on this device. With auto, a GPU is taken if there is one.
        workers: Train on this many Ray Train workers. The default, 0, uses the job's own process.
        syncs: Merge the workers' changes this many times in an epoch. The default, 0, follows the
            number of workers.
        threads: Give each worker this many threads. The default, 0, uses every core, and 1 makes a
            run repeatable.
        seed: Make all random choices from this seed. The default is 0.
    """
    if not paths:
        raise UsageError("Name at least one text file or folder to train on.")
    return [client.train(paths, name, from_data=from_data, **given)]


def import_(
    client: Client, file: FileName, *, name: NewName, language: str = "", **given: Importing
) -> Output:
    """Make a model from a file of word vectors.

    Args:
        file: Read the vectors from this word2vec, GloVe, fastText, CSV, TSV, .npy, .npz or
            safetensors file. It may be compressed, or be alone in a zip file.
        language: Take the words to be in this language, such as en. By default it is detected.
    """
    return [client.import_vectors(file, name, language=language, **given)]


def fit(
    client: Client,
    *,
    model: Annotated[str, Parameter(show_default=False)] = MODEL,
    labels: str | None,
    preset: Preset = "",
    sample: int | None = None,
    replace: bool = False,
) -> Output:
    """Add the senses and the predictor that a model lacks, or find its senses in its text.

    Args:
        model: Fit this model. The starter allows only --preset thesis.
        preset: Give "thesis" for the thesis's lasso and logistic regression, on its 194 features.
        sample: Fit the thesis's models on this many words, by default {PRESET_SAMPLE}. Give 0 for
            all the words.
        replace: Fit the predictor anew if the model has one.
    """
    return [client.fit(model, labels=labels, replace=replace, preset=preset, sample=sample)]


def copy(client: Client, model: str, name: str, *, replace: bool = False) -> Output:
    """Make a model of your own from another, which is how the starter is edited.

    Args:
        model: Copy this model, such as starter.
        name: Give the copy this name.
        replace: Overwrite a model of that name, with its edits, if there is one.
    """
    return [client.copy(model, name, replace=replace)]


def export(
    client: Client,
    path: str,
    *,
    format: Annotated[str, Parameter(choices=EXPORT_FORMATS)] = "",
    senses: bool = False,
    replace: bool,
    model: str,
) -> Output:
    """Save a model's vectors for other tools.

    Args:
        format: Write this format. The default is word2vec-binary for a .bin file, else word2vec.
        senses: Save a vector for each sense, named by its id, instead of one for each word.
    """
    format = format or export_format(path)
    saved = client.export(path, model=model, format=format, senses=senses, replace=replace)
    return [saved_file(saved, format)]


def models(client: Client, *, model: str | None = None) -> Output:
    """List the models.

    Args:
        model: List only the model of this name.
    """
    if not (found := [one for one in client.models() if model in (None, one.name)]):
        raise NotFoundError(f"There is no model {quoted(model or '')}.")
    return found


def corpora(client: Client) -> Output:
    """List the corpora that are stored apart from any model."""
    return client.corpora()


def delete(client: Client, *, model: str | None = None, corpus: str | None = None) -> Output:
    """Delete a model or a corpus, for good.

    Args:
        model: Delete the model of this name, with its text, senses, predictors and clusterings.
        corpus: Delete the corpus of this name.
    """
    if model is not None and corpus is None:
        client.delete_model(model)
        return [{"deleted": "model", "name": model}]
    if corpus is not None and model is None:
        client.delete_corpus(corpus)
        return [{"deleted": "corpus", "name": corpus}]
    raise UsageError("Give either --model or --corpus, to say what to delete.")
