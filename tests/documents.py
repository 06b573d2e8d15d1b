"""Making documents for the tests of their readers, and reading them."""

import numpy as np

from polyseme_services.runtime.work import silent
from polyseme_services.text.documents.detection import format_of
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.passages import OpenFile
from tests.made import source_of

_WORDS = ["pump", "river", "moves", "the", "café", "of", "water", "mill", "slowly", "R&D", "a<b"]


def passages_of(folder, name, content):
    source = source_of(folder, content, name)
    read = format_of(source, lambda _: False, is_alone=True).read
    with source.open() as stream:
        yield from read(OpenFile(source, stream, "", FaultTally(), silent))


def placed(passages):
    """Each run of passages as one text, with the line or the page of its first."""
    found, runs_on = [], False
    for passage in passages:
        place, before = found.pop() if runs_on else (passage.line or passage.page, "")
        found.append((place, " ".join(f"{before} {passage.text}".split())))
        runs_on = passage.runs_on
    assert not runs_on
    return [(place, text) for place, text in found if text]


def paragraphs_of(folder, name, content):
    return [text for _, text in placed(passages_of(folder, name, content))]


def random_sentences(seed, count=20, lengths=(3, 30)):
    random = np.random.default_rng(seed)
    words = (random.choice(_WORDS, random.integers(*lengths)) for _ in range(count))
    return [f"Then {' '.join(some)} ends." for some in words]
