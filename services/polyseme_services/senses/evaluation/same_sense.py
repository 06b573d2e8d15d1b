"""The sets that ask whether a word means the same in two sentences: MCL-WiC and TWSI."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import PurePath

import numpy as np

from polyseme.settings import MCL_WIC, TWSI
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.disambiguation.disambiguator import Use
from polyseme_services.senses.evaluation import set_files
from polyseme_services.senses.evaluation.subject import Score, Subject

_TWSI_COLUMNS = ("target", "gold_sense_ids", "context")

Pair = tuple[int, int, bool]
"""The places of two uses, and whether people found that they mean the same."""


def score_mcl_wic(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score the English files of MCL-WiC (Martelli et al. 2021), without their parts of speech."""
    for data, gold in set_files.pairs_of(sources, ".data", ".gold"):
        with set_files.reading(MCL_WIC, data, gold):
            items = set_files.json_of(data)
            is_same = {one["id"]: one["tag"] == "T" for one in set_files.json_of(gold)}
            uses = [
                Use(one["lemma"].strip(), one[f"sentence{n}"].rstrip(), int(one[f"start{n}"]))
                for one in items
                for n in (1, 2)
            ]
            pairs = [(2 * at, 2 * at + 1, is_same[one["id"]]) for at, one in enumerate(items)]
        set_files.require_items(pairs, data)
        split = PurePath(data.name).name.partition(".")[0]
        yield _score(f"{MCL_WIC}, {split}", uses, pairs, subject)


def score_twsi(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score all the pairs of each noun's sentences in TWSI 2.0 (Biemann 2012)."""
    for source in sources:
        uses: list[Use] = []
        labelled: dict[str, list[tuple[int, str]]] = defaultdict(list)
        # Its offsets are passed over, since they miscount quotation marks and accents.
        for word, label, text in set_files.records_of(source, *_TWSI_COLUMNS):
            labelled[word].append((len(uses), label))
            uses.append(Use(word, text.replace('\\"', '"')))
        pairs = [
            (first, second, one == other)
            for of_word in labelled.values()
            for (first, one), (second, other) in combinations(of_word, 2)
        ]
        set_files.require_items(pairs, source)
        yield _score(f"{TWSI}, dev", uses, pairs, subject)


def _score(title: str, uses: list[Use], pairs: list[Pair], subject: Subject) -> Score:
    """Score the rule that two uses mean the same just if they are given one sense.

    A pair in which a use gets an error counts as wrong.
    """
    senses = [answer.sense for answer in subject.answers(subject.locate(uses))]
    answers = ((senses[one], senses[other], same) for one, other, same in pairs)
    right = np.mean(
        [bool(one and other) and (one == other) == same for one, other, same in answers]
    )
    share = float(np.mean([same for _, _, same in pairs]))
    baseline = max(share, 1 - share)
    return Score(title, "accuracy", len(pairs), float(right), baseline, "the commoner answer")
