"""The all-words sets of Raganato et al. 2017: give each content word its WordNet key."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import PurePath
from typing import NamedTuple

from polyseme.settings import ALL_WORDS
from polyseme_services.runtime.store.sources import Source
from polyseme_services.senses.disambiguation.candidates import Found
from polyseme_services.senses.disambiguation.disambiguator import Use
from polyseme_services.senses.evaluation import set_files
from polyseme_services.senses.evaluation.calibration import calibration_error
from polyseme_services.senses.evaluation.subject import Answer, Score, Subject

DEVELOPMENT_SET = "semeval2007"
AS_WRITTEN = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
"""The punctuation that each of a treebank's signs stands for."""

_POOLED = re.compile(r"ALL\.|semcor")
"""Beside other sets, ALL is passed over since it repeats them, and SemCor as training text."""
_LIKELIEST = "the likeliest sense"


class Instance(NamedTuple):
    """A labelled word. Its `use` has the lemma and the part of speech."""

    dataset: str
    use: Use
    written: str
    keys: frozenset[str]
    """The keys of the senses that count as right."""


def score_all_words(sources: Sequence[Source], subject: Subject) -> Iterator[Score]:
    """Score each set, and all of them together, with and without lemmas and parts of speech."""
    pairs = set_files.pairs_of(sources, ".data.xml", ".gold.key.txt")
    pairs = [pair for pair in pairs if not _POOLED.match(PurePath(pair[0].name).name)] or pairs
    instances = [instance for pair in pairs for instance in read_instances(*pair)]
    found = subject.locate([one.use for one in instances])
    answers, names = subject.answers(found), [one.dataset for one in instances]
    subsets = {
        f"{ALL_WORDS}, {name}": [one == name for one in names] for name in dict.fromkeys(names)
    }
    if len(subsets) > 2 and DEVELOPMENT_SET in names:
        subsets[f"{ALL_WORDS}, without {DEVELOPMENT_SET}"] = [n != DEVELOPMENT_SET for n in names]
    subsets = subsets if len(subsets) > 1 else {}
    for title, is_in in (subsets | {ALL_WORDS: [True] * len(names)}).items():
        columns = zip(*compress(zip(instances, found, answers, strict=True), is_in), strict=True)
        yield _f1_score(title, "F1", *columns)

    instances = [one for one in instances if one.dataset != DEVELOPMENT_SET] or instances
    title = f"{ALL_WORDS}, without {DEVELOPMENT_SET}" if len(instances) < len(names) else ALL_WORDS
    yield from _score_as_written(title, instances, subject)


def _score_as_written(title: str, instances: list[Instance], subject: Subject) -> Iterator[Score]:
    """Score the words as a text has them, without their lemmas and parts of speech."""
    found = subject.locate([Use(one.written, one.use.sentence, one.use.start) for one in instances])
    answers = subject.answers(found)
    yield _f1_score(title, "F1 without lemma and part of speech", instances, found, answers)
    yield from _coarse_scores(title, instances, found, answers)
    true_senses = [
        {entry.id_of(sense) for entry, sense, fine in one[0].options if fine.key in instance.keys}
        if one
        else set()
        for one, instance in zip(found, instances, strict=True)
    ]
    yield from subject.undecided_scores(title, found, answers, true_senses)


def read_instances(data: Source, gold: Source) -> list[Instance]:
    """Read one set. Its tokens are joined with spaces, and its treebank's signs are undone."""
    name, instances = PurePath(data.name).name.removesuffix(".data.xml"), []
    with set_files.reading(ALL_WORDS, data, gold):
        keys = {at: frozenset(rest) for at, *rest in map(str.split, set_files.lines_of(gold))}
        for sentence in set_files.xml_of(data).iter("sentence"):
            tokens = [AS_WRITTEN.get(word.text or "", word.text or "") for word in sentence]
            text, start = " ".join(tokens), 0
            for word, token in zip(sentence, tokens, strict=True):
                if word.tag == "instance":
                    use = Use(word.attrib["lemma"], text, start, word.attrib["pos"])
                    instances.append(Instance(name, use, token, keys[word.attrib["id"]]))
                start += len(token) + 1
    set_files.require_items(instances, data)
    return instances


def _f1_score(
    title: str,
    measure: str,
    instances: Sequence[Instance],
    found: Sequence[Found | None],
    answers: Sequence[Answer],
) -> Score:
    """Score the keys of some answers, beside those that are likeliest before any context."""

    def f1(keys: list[str]) -> float:
        """Return the harmonic mean of precision and recall, where "" is no answer."""
        right = sum(key in one.keys for key, one in zip(keys, instances, strict=True))
        return 2 * right / (len(keys) + sum(map(bool, keys)))

    likeliest = [one[0].likeliest()[2].key if one else "" for one in found]
    ours = f1([answer.key for answer in answers])
    return Score(title, measure, len(instances), ours, f1(likeliest), _LIKELIEST)


def _coarse_scores(
    title: str,
    instances: Sequence[Instance],
    found: Sequence[Found | None],
    answers: Sequence[Answer],
) -> Iterator[Score]:
    """Score the coarse senses, which are right if they hold a right key, and their confidences."""
    is_right, is_likeliest, priors = [], [], []
    for instance, one, answer in zip(instances, found, answers, strict=True):
        sense, prior = one[0].heaviest() if one else (None, 0)
        likeliest = [fine.key for fine in sense.fine] if sense else []
        priors.append(prior)
        is_right.append(not instance.keys.isdisjoint(answer.keys))
        is_likeliest.append(not instance.keys.isdisjoint(likeliest))
    count = len(instances)
    accuracy, baseline = sum(is_right) / count, sum(is_likeliest) / count
    yield Score(title, "accuracy of the coarse sense", count, accuracy, baseline, _LIKELIEST)
    error = calibration_error([answer.confidence for answer in answers], is_right)
    of_prior = calibration_error(priors, is_likeliest)
    yield Score(title, "calibration error", count, error, of_prior, f"{_LIKELIEST}'s prior")
