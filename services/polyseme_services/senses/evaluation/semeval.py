"""SemEval-2010 Task 14 (Manandhar et al. 2010): group the uses of 100 words by sense."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
from sklearn.metrics import v_measure_score

from polyseme.errors import BadFileError, InvalidArgumentError, check_range, quoted
from polyseme.tables.delimited import decode_lines
from polyseme_services.encoders.choice import Encoder
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, tracked
from polyseme_services.senses.evaluation.agreement import paired_f
from polyseme_services.senses.evaluation.set_files import xml_of
from polyseme_services.senses.induction.sentences import induce
from polyseme_services.senses.limits import MAX_GROUPED_SENTENCES
from polyseme_services.text.tables import table_bytes
from polyseme_services.vectors.model import Model

GOLD = "all.key"
_RANDOM_CLUSTERS = 4  # As in the task's own baseline.

Key = Mapping[str, object]
"""A label for each instance, such as chip.n.1."""


def score_semeval(
    sources: Sequence[Source], model: Model, encoder: Encoder, progress: Progress
) -> list[dict[str, Any]]:
    """Group the task's test sentences by sense, and score the groups against the gold key.

    Args:
        sources: The task's files: an .xml file for each word, all.key, and any systems' keys.
        encoder: The encoder that groups the sentences, with the vectors of `model`.

    Returns:
        A row of scores for those groups, for three baselines, and for each other key that covers
        all the instances.
    """
    keys = {source.name: read_key(source) for source in sources if source.name.endswith(".key")}
    files = [read_instances(source) for source in sources if source.name.endswith(".xml")]
    golds = [path for path in keys if PurePath(path).name == GOLD]
    if len(golds) != 1 or not files:
        raise InvalidArgumentError(
            f"Give the task's folder, with its .xml files and one {GOLD}. "
            f"Got {len(files)} .xml files and {len(golds)} named {GOLD}."
        )
    answers, instances = keys.pop(golds[0]), [instance for file in files for instance in file]
    if missing := [instance for instance in instances if instance not in answers]:
        raise BadFileError(f"{golds[0]} has no line for {quoted(missing[0])}.")
    gold = {instance: answers[instance] for instance in instances}

    induced: dict[str, int] = {}
    shuffled: dict[str, int] = {}
    random = np.random.default_rng(0)
    for file in tracked(files, len(files), "grouping", progress):
        groups = induce(next(iter(file)).rsplit(".", 2)[0], list(file.values()), model, encoder)
        # A sentence in which the word was not found goes with the largest group.
        labels = [group if isinstance(group, int) else 1 for group in groups]
        induced.update(zip(file, labels, strict=True))
        shuffled.update(zip(file, random.permutation(labels).tolist(), strict=True))
    guesses = random.integers(_RANDOM_CLUSTERS, size=len(gold)).tolist()
    systems: dict[str, Key] = {
        f"{encoder.name}, induced from the test sentences": induced,
        "the same groups, shuffled": shuffled,
        "one cluster": dict.fromkeys(gold, 0),
        "random": dict(zip(gold, guesses, strict=True)),
        **{PurePath(path).name: key for path, key in keys.items() if gold.keys() <= key.keys()},
    }
    return [{"system": system, **score_key(gold, key)} for system, key in systems.items()]


def score_key(gold: Key, key: Key) -> dict[str, Any]:
    """Score a system's labels against the gold senses, in percent.

    V-measure (Rosenberg and Hirschberg 2007) and the paired F-score are computed for each word,
    and averaged with the words' numbers of instances as weights.
    """
    words = defaultdict(list)
    for instance, sense in gold.items():
        words[instance.rpartition(".")[0]].append((sense, key[instance]))
    labels = [tuple(zip(*pairs, strict=True)) for pairs in words.values()]
    scores = [(v_measure_score(*pair), paired_f(*pair)) for pair in labels]
    v, f = 100 * np.average(scores, axis=0, weights=list(map(len, words.values())))
    return {
        "instances": len(gold),
        "groups": np.mean([len(set(clusters)) for _, clusters in labels]),
        "v_measure": max(v, 0),
        "paired_f": f,
        "geometric_mean": math.sqrt(max(v, 0) * f),
    }


def read_key(source: Source) -> Key:
    """Map each instance to its heaviest label, from lines like `chip.n chip.n.1 a/0.2 b/0.8`."""
    key = {}
    for number, line in enumerate(decode_lines(table_bytes(source), source.name), 1):
        if cells := line.partition("!!")[0].split():
            try:
                labels = (cell.partition("/") for cell in cells[2:])
                key[cells[1]] = max(labels, key=lambda label: float(label[2] or 1))[0]
            except ValueError:
                raise source.error(
                    f"line {number}", "expected a word, an instance and a sense."
                ) from None
    return key


def read_instances(source: Source) -> dict[str, str]:
    """Map each instance in one word's XML file to the sentence that uses the word."""
    sentences = {element.tag: element.findtext("TargetSentence") for element in xml_of(source)}
    if not (found := {tag: text for tag, text in sentences.items() if text is not None}):
        raise BadFileError(f"{source.name} has no instance with a TargetSentence.")
    check_range(f"The number of instances in {source.name}", len(found), 1, MAX_GROUPED_SENTENCES)
    return found
