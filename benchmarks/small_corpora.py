"""The senses of small texts: real homonyms among other text, and change over time."""

import bz2
import csv
import gzip
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from benchmarks.measuring import report
from polyseme import Client, Comparison
from polyseme_services.catalogue.descriptions import SENSES
from polyseme_services.encoders.choice import choose_encoder
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from polyseme_services.senses.evaluation.coarse import Split, read_words
from polyseme_services.senses.induction.building import senses_in_text
from polyseme_services.senses.inventory.succession import write_successor
from polyseme_services.vectors.model import Model

_OTHER_WORDS = 200_000
_USES = 60
_DRAWS = 3


def coarse_words(data: Path) -> list[tuple[Split, Split]]:
    """Return the training and the test sentences of each word of CoarseWSD-20."""
    return read_words(
        [Source(path, str(path)) for path in sorted(data.glob("coarsewsd20/*/*.txt"))]
    )


def score_homonyms(data: Path, client: Client, home: Path) -> None:
    """Each draw has its own Wikipedia text and sentences. A word has as many uses in both cases."""
    of_sense = defaultdict[str, defaultdict[str, list[str]]](lambda: defaultdict(list))
    for train, _ in coarse_words(data):
        for use, label in zip(train.uses, train.labels, strict=True):
            of_sense[use.word][label].append(use.sentence)
    ranked = {word: sorted(one.values(), key=len)[::-1] for word, one in of_sense.items()}
    words = [w for w, s in ranked.items() if len(s[0]) >= _USES and 2 * len(s[1]) >= _USES]
    scores: dict[bool, list[float]] = {True: [], False: []}
    for draw, shard in enumerate(sorted(data.glob("wikipedia/*"))[-_DRAWS:]):
        pick, others = random.Random(draw), _text_without(shard, words)
        for is_mixed, found in scores.items():
            lines = list(others)
            for main, second, *_ in map(ranked.get, words):
                for sentences in (main, second)[: 1 + is_mixed]:
                    lines += pick.sample(sentences, _USES // (1 + is_mixed))
            pick.shuffle(lines)
            _train(client, home, "homonyms", lines, words)
            found += [one.ambiguity for one in client.senses_batch(words, model="homonyms")]
    mixed, alone = map(np.array, scores.values())
    auc = roc_auc_score([1] * len(mixed) + [0] * len(alone), [*mixed, *alone])
    report(f"{len(words)} homonyms, {_DRAWS} draws: AUC", f"{auc:.3f}; by frequency 0.5")
    report("Ambiguous: mixed; alone", f"{np.mean(mixed > 0.5):.0%}; {np.mean(alone > 0.5):.0%}")


def score_change(data: Path, client: Client, home: Path) -> None:
    """Train a model on the sentences of each of DWUG EN's periods, and compare the two."""
    with (data / "dwug-en/stats_groupings.csv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        change = {row["lemma"].partition("_")[0]: float(row["change_graded"]) for row in rows}
    with gzip.open(data / "dwug-en/uses.tsv.gz", "rt", encoding="utf-8") as file:
        uses = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts = []
    for period in "12":
        texts = [use["Context"] for use in uses if use["period"] == period]
        _train(client, home, f"period-{period}", texts, change)
        counts.append(Counter(re.findall(r"\w+", " ".join(texts).lower())))
    compared = client.compare("period-1", "period-2", words=change)
    shifts = {one.word: one.shift for one in compared if isinstance(one, Comparison)}
    ours = [shifts.get(word, 0) for word in change]
    by_frequency = [abs(np.log((counts[0][w] + 1) / (counts[1][w] + 1))) for w in change]
    score, baseline = (spearmanr(one, [*change.values()])[0] for one in (ours, by_frequency))
    figure = f"{score:.3f}; by the change in frequency {baseline:.3f}"
    report(f"DWUG EN, {len(shifts.keys() & change)} of {len(change)} words: Spearman", figure)


def _text_without(shard: Path, words: Iterable[str]) -> list[str]:
    """Return the first paragraphs of a shard of Wikipedia that have none of some words."""
    unwanted, found, length = re.compile(rf"^<|\b({'|'.join(words)})", re.I), [], 0
    with bz2.open(shard, "rt", encoding="utf-8") as lines:
        while length < _OTHER_WORDS:
            if not unwanted.search(line := next(lines).strip()):
                found.append(line)
                length += len(line.split())
    return found


def _train(client: Client, home: Path, name: str, texts: list[str], words: Collection[str]) -> None:
    """Train a model, and give some words the senses that `train` would, and the rest none."""
    (file := home / "text.txt").write_text("\n\n".join(texts), encoding="utf-8")
    client.train(file, name, language="en", vectors_only=True, replace=True)
    model = Model((home / "models" / name).resolve(), name)
    folder, encoder = model.folder / SENSES, choose_encoder("", model, is_local=True)
    found = senses_in_text(folder, model, encoder, ThisMachine(), silent, words)
    write_successor(folder, model, found)
