"""Where a corpus has a word, or several in a row, however its phrases were joined."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.progress import check_abandoned
from polyseme_services.corpus.shards import END, Corpus, Shard
from polyseme_services.runtime.arrays import Ints


class Sentence(NamedTuple):
    text: str
    file: str
    line: int


class Occurrences(NamedTuple):
    shard: Shard
    sentences: Ints
    """The numbers of the shard's sentences that have the first word."""
    words: Ints
    """Those sentences as single words, each followed by `END`."""
    places: Ints
    """Where in `words` each occurrence starts."""


def occurrences(corpus: Corpus, run: Ints) -> Iterator[Occurrences]:
    """Of a run of single words, shard by shard."""
    holds = corpus.phrases.holding(run[0])
    for shard in corpus.shards:
        check_abandoned()
        tokens = shard.tokens()
        ends = np.flatnonzero(tokens == END)
        chosen = np.zeros(len(ends), bool)
        chosen[np.searchsorted(ends, np.flatnonzero(holds[tokens]))] = True
        words = corpus.single_words(tokens[chosen.repeat(np.diff(ends, prepend=-1))])
        places = np.flatnonzero(words == run[0])
        for offset in range(1, len(run)):
            places = places[words[places + offset] == run[offset]]
        yield Occurrences(shard, np.flatnonzero(chosen), words, places)


def sentences_with(corpus: Corpus, *tokens: int) -> Iterator[Sentence]:
    """The original sentences that have these words or phrases in a row, in the corpus's order."""
    run = corpus.single_words(np.array(tokens))
    for shard, sentences, words, places in occurrences(corpus, run):
        found = np.unique(sentences[np.searchsorted(np.flatnonzero(words == END), places)])
        yield from read_sentences(corpus, shard, found)


def read_sentences(corpus: Corpus, shard: Shard, numbers: Ints) -> Iterator[Sentence]:
    origins = np.load(shard.path("places.npy"), mmap_mode="r")[numbers]
    with shard.path("sentences.txt").open("rb") as text:
        for offset, file, line in origins.tolist():
            text.seek(offset)
            yield Sentence(text.readline()[:-1].decode(), corpus.manifest["files"][file], line)
