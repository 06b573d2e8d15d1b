"""CoarseWSD-20 (Loureiro et al. 2021): twenty nouns, with the senses that Wikipedia links to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, adjusted_rand_score, f1_score

from polyseme.errors import BadFileError
from polyseme.settings import COARSE_WSD
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import tracked
from polyseme_services.senses.disambiguation.candidates import Found
from polyseme_services.senses.disambiguation.disambiguator import Use
from polyseme_services.senses.evaluation import set_files
from polyseme_services.senses.evaluation.subject import Answer, Score, Subject

_MEASURES = ("accuracy", "macro F1", "adjusted Rand")
_COMMONEST = "the commonest sense"


class Split(NamedTuple):
    """The training or the test sentences of one word, with their labels."""

    uses: list[Use]
    labels: list[str]


def score_coarse(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score the test sentences, and average over the words.

    Each of our senses stands for the commonest label among the training sentences that it gets.
    """
    words, ours, baselines = read_words(sources), [], []
    senses_found = senses = 0
    located: list[Found | None] = []
    answers: list[Answer] = []
    true_senses: list[set[str]] = []
    for train, test in tracked(words, len(words), COARSE_WSD, subject.progress):
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        chosen = subject.answers(subject.locate(train.uses))
        for answer, label in zip(chosen, train.labels, strict=True):
            votes[answer.sense][label] += 1
        labels = {sense: counts.most_common(1)[0][0] for sense, counts in votes.items() if sense}
        [(commonest, _)] = Counter(train.labels).most_common(1)
        located += (found := subject.locate(test.uses))
        answers += (given := subject.answers(found))
        ids = [answer.sense for answer in given]
        ours.append(_measure(test.labels, [one and labels.get(one, commonest) for one in ids], ids))
        baselines.append(_measure(test.labels, *[[commonest] * len(ids)] * 2))
        senses_found += len(set(labels.values()))
        senses += len({*train.labels, *test.labels})
        true_senses += [{one for one in labels if labels[one] == true} for true in test.labels]
    for measure, *scores in zip(_MEASURES, np.mean(ours, 0), np.mean(baselines, 0), strict=True):
        yield Score(COARSE_WSD, measure, len(located), scores[0], scores[1], _COMMONEST)
    yield Score(COARSE_WSD, "senses found", senses, senses_found, len(words), _COMMONEST)
    yield from subject.undecided_scores(COARSE_WSD, located, answers, true_senses)


def _measure(true: list[str], predicted: list[str], ids: list[str]) -> list[float]:
    """Return the `_MEASURES` for one word. The last compares our ids, and so punishes splits."""
    macro = f1_score(true, predicted, labels=sorted(set(true)), average="macro")
    return [accuracy_score(true, predicted), macro, adjusted_rand_score(true, ids)]


def read_words(sources: Sequence[Source]) -> list[tuple[Split, Split]]:
    """Read the training and the test sentences in each word's folder."""
    folders: dict[PurePath, dict[str, Split]] = defaultdict(dict)
    for data, gold in set_files.pairs_of(sources, ".data.txt", ".gold.txt"):
        path = PurePath(data.name)
        folders[path.parent][path.name.partition(".")[0]] = _read_split(data, gold)
    for folder, splits in folders.items():
        if len(splits) < 2:
            raise BadFileError(f"{folder} needs both train.data.txt and test.data.txt.")
    return [(splits["train"], splits["test"]) for splits in folders.values()]


def _read_split(data: Source, gold: Source) -> Split:
    """Read lines that have the number of the word's token, a tab and the tokens, and the labels."""
    with set_files.reading(COARSE_WSD, data):
        uses = []
        for line in set_files.lines_of(data):
            place, *tokens = line.split()
            start = sum(map(len, tokens[: int(place)])) + int(place)
            uses.append(Use(tokens[int(place)], " ".join(tokens), start))
    labels = list(map(str.strip, set_files.lines_of(gold)))
    set_files.require_items(uses, data)
    if len(labels) != len(uses):
        raise BadFileError(f"{gold.name} has {len(labels):,} labels for {len(uses):,} sentences.")
    return Split(uses, labels)
