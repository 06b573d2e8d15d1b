"""Disambiguating with an imported glossary, and the multilingual encoder's scores."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.measuring import report
from benchmarks.small_corpora import coarse_words
from polyseme import Client, Disambiguation
from polyseme_services.encoders.interface import Span, Transformer
from polyseme_services.encoders.loading import DEFAULT, load_transformer
from polyseme_services.runtime.arrays import Floats, Mask

_EXAMPLES = 3
_DRAWS = 5


def score_acronyms(data: Path, client: Client) -> None:
    """Import SciAD's long forms as they are, with no sentence, and disambiguate its dev set."""
    client.import_glossary(path := data / "sciad/diction.json", model="acronyms")
    forms, items = (json.loads(one.read_bytes()) for one in (path, data / "sciad/dev.json"))
    uses, of_acronym = [], defaultdict[str, Counter[str]](Counter)
    for item in items:
        tokens, at = item["tokens"], item["acronym"]
        uses.append((tokens[at], " ".join(tokens), sum(map(len, tokens[:at])) + at))
        of_acronym[tokens[at]][item["expansion"]] += 1
    given = _labels(client, "acronyms", uses)
    right = np.mean([one == item["expansion"] for one, item in zip(given, items, strict=True)])
    at_random = np.mean([1 / len(forms[acronym]) for acronym, *_ in uses])
    commonest = sum(max(counts.values()) for counts in of_acronym.values()) / len(uses)
    figure = f"{right:.1%}; a random long form {at_random:.1%}; the commonest {commonest:.1%}"
    report(f"SciAD, {len(uses):,} sentences, {given.count(''):,} refused", figure)


def score_few_examples(data: Path, client: Client, scratch: Path) -> None:
    """Each draw of examples from CoarseWSD-20's training set is scored on its own part of the test.

    A sense has its article's title as its label, and no definition.
    """
    words, right = coarse_words(data), defaultdict[str, list[bool]](list)
    titles = {
        path.parent.name: json.loads(path.read_bytes())
        for path in data.glob("coarsewsd20/*/classes_map.txt")
    }
    for draw in range(_DRAWS):
        pick, rows, uses, wanted = random.Random(draw), [], [], []
        for train, test in words:
            word = train.uses[0].word
            labels = {
                key: title.partition("_")[2].replace("_", " ")
                for key, title in titles[word].items()
            }
            for key, label in labels.items():
                own = [use.sentence for use, its in zip(*train, strict=True) if its == key]
                rows.append({"word": word, "label": label, "examples": pick.sample(own, _EXAMPLES)})
            uses += [use[:3] for use in test.uses[draw::_DRAWS]]
            wanted += map(labels.get, test.labels[draw::_DRAWS])
        (path := scratch / "examples.json").write_text(json.dumps(rows))
        client.import_glossary(path, model=(name := f"examples-{draw}"))
        for (word, *_), given, label in zip(uses, _labels(client, name, uses), wanted, strict=True):
            right[word].append(given == label)
    score = np.mean([np.mean(one) for one in right.values()])
    commonest = np.mean(
        [max(Counter(test.labels).values()) / len(test.labels) for _, test in words]
    )
    figure = f"{score:.1%}; the commonest sense {commonest:.1%}"
    report(f"CoarseWSD-20 from {_EXAMPLES} examples a sense", figure)


def score_multilingual(data: Path) -> None:
    """Two uses of MCL-WiC mean the same if their cosine is above the median of the dev set's."""
    for language in ("fr", "ru"):
        network = load_transformer(DEFAULT, True, language)
        (known, _), (cosines, is_same) = (
            _cosines(network, data / f"mcl-wic/{split}.{language}-{language}")
            for split in ("dev", "test")
        )
        accuracy = np.mean((cosines > np.median(known)) == is_same)
        report(
            f"MCL-WiC, {language}, test",
            f"{accuracy:.1%}; either answer alone {is_same.mean():.0%}",
        )


def _cosines(network: Transformer, stem: Path) -> tuple[Floats, Mask]:
    """Return the cosine between each pair's uses, and whether people found them the same."""
    items, gold = (json.loads(Path(f"{stem}.{kind}").read_bytes()) for kind in ("data", "gold"))
    first, second = (
        network.encode_uses(
            [Span(i[f"sentence{n}"], int(i[f"start{n}"]), int(i[f"end{n}"])) for i in items]
        )
        for n in (1, 2)
    )
    is_same = {one["id"]: one["tag"] == "T" for one in gold}
    return (first * second).sum(axis=1), np.array([is_same[item["id"]] for item in items])


def _labels(client: Client, model: str, uses: Sequence[tuple]) -> list[str]:
    """Return the label of each use's sense, or "" for a use that is refused."""
    found = client.disambiguate_batch(uses, model=model)
    return [one.sense.label if isinstance(one, Disambiguation) else "" for one in found]
