"""Finding a word, or a run of words, in a corpus, whether or not it is inside a phrase."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.progress import check_abandoned
from polyseme_services.corpus.shards import END, Corpus, Shard
from polyseme_services.runtime.arrays import Ints


class Sentence(NamedTuple):
    """A sentence as it was written, with its file, and the line or the page on which it starts.

    The line is 0, and the page None, where the file has no such thing.
    """

    text: str
    file: str
    line: int
    page: int | None = None


class Occurrences(NamedTuple):
    """Where one shard has a run of words.

    Attributes:
        shard: The shard.
        sentences: The numbers of its sentences that have the run's first word.
        words: Those sentences as the ids of single words, each sentence followed by `END`.
        positions: The index in `words` at which each occurrence of the whole run starts.
    """

    shard: Shard
    sentences: Ints
    words: Ints
    positions: Ints


def occurrences(corpus: Corpus, run: Ints) -> Iterator[Occurrences]:
    """Yield, for each shard, where it has the single words with the ids in `run` in a row."""
    has_first_word = corpus.phrases.containing(run[0])
    for shard in corpus.shards:
        check_abandoned()
        tokens = shard.tokens()
        ends = np.flatnonzero(tokens == END)
        chosen = np.zeros(len(ends), bool)
        chosen[np.searchsorted(ends, np.flatnonzero(has_first_word[tokens]))] = True
        words = corpus.single_words(tokens[chosen.repeat(np.diff(ends, prepend=-1))])
        positions = np.flatnonzero(words == run[0])
        for offset in range(1, len(run)):
            positions = positions[words[positions + offset] == run[offset]]
        yield Occurrences(shard, np.flatnonzero(chosen), words, positions)


def sentences_with(corpus: Corpus, *tokens: int) -> Iterator[Sentence]:
    """Yield the original sentences that have these words or phrases in a row, in corpus order."""
    run = corpus.single_words(np.array(tokens))
    for shard, sentences, words, positions in occurrences(corpus, run):
        found = np.unique(sentences[np.searchsorted(np.flatnonzero(words == END), positions)])
        yield from read_sentences(corpus, shard, found)


def sentences_at(corpus: Corpus, shards: Ints, numbers: Ints) -> list[Sentence]:
    """Return the sentences with these numbers, each in the shard at the same place of `shards`."""
    found: dict[int, Sentence] = {}
    for shard in np.unique(shards).tolist():
        [places] = np.nonzero(shards == shard)
        sentences = read_sentences(corpus, corpus.shards[shard], numbers[places])
        found.update(zip(places.tolist(), sentences, strict=True))
    return [found[place] for place in range(len(numbers))]


def read_sentences(corpus: Corpus, shard: Shard, numbers: Ints) -> Iterator[Sentence]:
    """Yield the original text, file and place of the sentences with these numbers in a shard."""
    origins = np.load(shard.path("places.npy"), mmap_mode="r")[numbers]
    with shard.path("sentences.txt").open("rb") as text:
        for offset, file, place in origins.tolist():
            text.seek(offset)
            line, page = (place, None) if place >= 0 else (0, -place)
            yield Sentence(
                text.readline()[:-1].decode(), corpus.manifest["files"][file], line, page
            )
