"""The sets that tell which words have unrelated meanings: eDom and ChainNet."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from sklearn.metrics import roc_auc_score

from polyseme.errors import BadFileError, PolysemeError
from polyseme.settings import CHAINNET, EDOM
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.evaluation import set_files
from polyseme_services.senses.evaluation.subject import Score, Subject
from polyseme_services.senses.inventory.describing import ambiguity
from polyseme_services.senses.inventory.stored import Inventory, Listed
from polyseme_services.text.language import general_frequencies

_BALANCED = 80
"""A homonym of eDom's counts if its main meaning has at most this percentage."""
_FREQUENT_WORDS = 10_000
_FREQUENT_LEMMAS = 5_000
_ALL = "every word is ambiguous"


def score_edom(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score how many balanced homonyms (Armstrong et al. 2012) are ambiguous.

    Since splitting every word would win that, two more rows show how sparing the senses are.
    """
    for source in sources:
        with set_files.reading(EDOM, source):
            rows = set_files.records_of(source, "word", "biggest")
            words = [word for word, percentage in rows if float(percentage) <= _BALANCED]
        set_files.require_items(words, source)
        share = np.mean([len(_senses(subject.inventory, word)) > 1 for word in words])
        yield Score(EDOM, "homonyms that are ambiguous", len(words), float(share), 1, _ALL)
    yield from _sparingness(subject.inventory)


def score_chainnet(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score how well ambiguity ranks the homonyms among nouns (Maudslay et al. 2024)."""
    for source in sources:
        with set_files.reading(CHAINNET, source):
            content = set_files.json_of(source)["content"]
            is_homonym = {one["wordform"].lower(): len(one["clusters"]) > 1 for one in content}
        if len(set(labels := list(is_homonym.values()))) < 2:
            raise BadFileError(f"{source.name} needs both homonyms and other words.")
        senses = (_senses(subject.inventory, word) for word in is_homonym)
        ours = roc_auc_score(labels, [ambiguity(main) if main else 0 for main in senses])
        shares = general_frequencies("en")
        baseline = roc_auc_score(labels, [shares.get(word, 0) for word in is_homonym])
        yield Score(
            f"{CHAINNET}, dev", "AUC of ambiguity", len(labels), ours, baseline, "frequency"
        )


def _sparingness(inventory: Inventory) -> Iterator[Score]:
    """Score the frequent nouns that have one sense in WordNet, and the frequent lemmas' counts."""
    words = [word for word in inventory.model.words if "_" not in word]
    frequent = set(inventory.model.words[:_FREQUENT_WORDS])
    nouns = [w for w in words if w in frequent and wordnet.entries(w) == [("noun", w, 1)]]
    if nouns:
        share = float(np.mean([len(inventory.senses(noun)) == 1 for noun in nouns]))
        yield Score(wordnet.NAME, "one-sense nouns with one sense", len(nouns), share, 0, _ALL)
    listed = (word for word in words if word in wordnet.lemmas(word))
    if lemmas := list(islice(listed, _FREQUENT_LEMMAS)):
        ours = float(np.median([len(inventory.senses(lemma)) for lemma in lemmas]))
        fine = float(np.median([wordnet.sense_count(lemma) or 0 for lemma in lemmas]))
        measure = "median main senses of frequent lemmas"
        yield Score(wordnet.NAME, measure, len(lemmas), ours, fine, "WordNet's own senses")


def _senses(inventory: Inventory, word: str) -> list[Listed]:
    """Return a word's main senses, or none if it is unknown."""
    try:
        return inventory.senses(inventory.find(word, suggest=False))
    except PolysemeError:
        return []
