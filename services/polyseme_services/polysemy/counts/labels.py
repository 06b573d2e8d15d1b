"""The labels that a predictor learns from: numbers of senses, from WordNet or a user's table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polyseme.errors import MissingDataError
from polyseme_services.catalogue.descriptions import ANSWERS
from polyseme_services.polysemy.counts.folds import FOLDS, family_folds
from polyseme_services.polysemy.counts.label_table import LabelTable
from polyseme_services.runtime.arrays import Ints
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.text.language import detect_language
from polyseme_services.text.spelling import folded
from polyseme_services.vectors.model import Model

_FEWEST_LABELS = 100
_FEWEST_OF_EACH_KIND = 10
"""A predictor needs this many words with one sense, and as many with several."""


@dataclass(frozen=True)
class Labels:
    """A dictionary's number of senses, and a fold of cross-validation, for each word of a model.

    Attributes:
        senses: The numbers of senses, with 0 for a word that the dictionary lacks, shape (words,).
        folds: The fold of each word's family, shape (words,).
    """

    senses: Ints
    folds: Ints

    @classmethod
    def load(cls, predictor: Path) -> "Labels":
        """Read the labels that are stored in a predictor's folder."""
        with np.load(predictor / ANSWERS) as stored:
            return cls(stored["senses"], stored["folds"])


def labels_for(model: Model, table: LabelTable | None) -> tuple[Labels, list[str]]:
    """Label each of a model's words with its number of senses in `table`, or else in WordNet.

    A word takes the table's entry with its exact spelling, or else the first whose folded spelling
    matches, as "New York" does for "new_york".

    Returns:
        The labels, and notes for the user on what was left out.

    Raises:
        MissingDataError: There is no table and the model is not English, or the labels are too few
            to fit a predictor on.
    """
    language, words, notes = model.manifest["language"], model.vocabulary.unmarked.words, []
    if table:
        by_spelling = {folded(word): count for word, count in reversed(table.senses.items())}
        senses = [
            table.senses.get(key)
            or by_spelling.get(folded(key))
            or by_spelling.get(folded(word), 0)
            for key, word in zip(model.words, words, strict=True)
        ]
        notes = list(table.notes)
        if unknown := len(by_spelling.keys() - set(map(folded, {*model.words, *words}))):
            notes.append(f"Words of {table.name} that the model lacks: {unknown:,}.")
    else:
        _require_english(model)
        senses = [wordnet.sense_count(word) or 0 for word in words]
    labels = Labels(np.array(senses, np.int16), family_folds(words, language))
    require_enough(labels, table.name if table else wordnet.NAME, model.name)
    return labels, notes


def _labels_advice(article: str, model: str) -> str:
    """Return the sentence that tells a user how to give labels to the model called `model`.

    `article` stands before "table", and is "a" or "a fuller".
    """
    return f"Give {article} table of words and counts: polyseme fit --model {model} --labels FILE"


def _require_english(model: Model) -> None:
    """Raise `MissingDataError` unless the model is English, so that WordNet can label it.

    A model that is stated to be English is also refused if its words look like another language.
    """
    language = model.manifest["language"]
    if language == "en":
        language = detect_language(model.vocabulary.unmarked.words) or language
    if language != "en":
        cause = (
            f'the words are in "{language}" (as guessed from them, or as `language` stated)'
            if language
            else 'the language is unknown (for English, make the model with `language="en"`)'
        )
        advice = _labels_advice("a", model.name)
        raise MissingDataError(f"No labels: WordNet is for English, and {cause}. {advice}")


def require_enough(labels: Labels, source: str, name: str) -> None:
    """Raise `MissingDataError` unless there are enough `labels` to fit and score a predictor.

    There must be enough words with one sense and with several. Every fold needs a labelled word,
    and each of the two kinds must occur in three folds. The message names the labels' `source`, and
    the model by its `name`.
    """
    single, several = labels.folds[labels.senses == 1], labels.folds[labels.senses > 1]
    found = f"{source} gives {len(single)} of the words one sense, and {len(several)} several"
    sizes = len(single), len(several)
    if sum(sizes) < _FEWEST_LABELS or min(sizes) < _FEWEST_OF_EACH_KIND:
        need = f"{_FEWEST_LABELS}, with {_FEWEST_OF_EACH_KIND} of each kind"
    # A fit sets two folds aside, and must still meet both kinds.
    elif len({*single, *several}) < FOLDS or min(len(set(single)), len(set(several))) < 3:
        need = "words from more word families"
    else:
        return
    advice = _labels_advice("a fuller", name)
    raise MissingDataError(f"Too few labels: {found}; a predictor needs {need}. {advice}")
