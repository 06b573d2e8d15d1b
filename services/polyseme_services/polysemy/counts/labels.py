"""A dictionary's sense counts for a model's words: WordNet's, or those of a user's table."""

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

FEWEST_LABELS = 100
_FEWEST_OF_EACH_KIND = 10


@dataclass(frozen=True)
class Labels:
    """One entry for each word of the model."""

    senses: Ints
    """0 for a word that the dictionary lacks."""
    folds: Ints

    @classmethod
    def load(cls, predictor: Path) -> "Labels":
        with np.load(predictor / ANSWERS) as stored:
            return cls(stored["senses"], stored["folds"])


def labels_for(model: Model, table: LabelTable | None) -> tuple[Labels, list[str]]:
    """The labels, and notes on what was left out. Refuses labels that nothing can be fitted on."""
    language, notes = model.manifest["language"], []
    if table:
        by_spelling = {folded(word): count for word, count in reversed(table.senses.items())}
        senses = [
            table.senses.get(word) or by_spelling.get(folded(word), 0) for word in model.words
        ]
        notes = list(table.notes)
        if unknown := len(by_spelling.keys() - set(map(folded, model.words))):
            notes.append(f"Words of {table.name} that the model lacks: {unknown:,}.")
    else:
        _require_english(model)
        senses = [wordnet.sense_count(word) or 0 for word in model.words]
    labels = Labels(np.array(senses, np.int16), family_folds(model.words, language))
    require_enough(labels, table.name if table else wordnet.NAME, model.name)
    return labels, notes


def _remedy(kind: str, model: str) -> str:
    return f"Give {kind} table of words and counts: polyseme fit --model {model} --labels FILE"


def _require_english(model: Model) -> None:
    language = model.manifest["language"]
    if language == "en":
        language = detect_language(model.words) or language
    if language != "en":
        cause = (
            f'the words are in "{language}" (as guessed from them, or as `language` stated)'
            if language
            else 'the language is unknown (for English, make the model with `language="en"`)'
        )
        raise MissingDataError(
            f"No labels: WordNet is for English, and {cause}. {_remedy('a', model.name)}"
        )


def require_enough(labels: Labels, source: str, name: str) -> None:
    single, several = labels.folds[labels.senses == 1], labels.folds[labels.senses > 1]
    found = f"{source} gives {len(single)} of the words one sense, and {len(several)} several"
    if (
        len(single) + len(several) < FEWEST_LABELS
        or min(len(single), len(several)) < _FEWEST_OF_EACH_KIND
    ):
        need = f"{FEWEST_LABELS}, with {_FEWEST_OF_EACH_KIND} of each kind"
    # A fit sets two folds aside, and must still meet both kinds.
    elif len({*single, *several}) < FOLDS or min(len(set(single)), len(set(several))) < 3:
        need = "words from more word families"
    else:
        return
    raise MissingDataError(
        f"Too few labels: {found}; a predictor needs {need}. {_remedy('a fuller', name)}"
    )
