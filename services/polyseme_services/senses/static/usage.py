"""How a corpus uses each sense: its share of the word's occurrences, and examples."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from polyseme_services.corpus.occurrences import Sentence, read_sentences
from polyseme_services.corpus.shards import END, Corpus
from polyseme_services.encoders.static import context_windows
from polyseme_services.runtime.arrays import Floats, Ints, blocks_of
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.senses.inventory.table import SenseTable, Usage
from polyseme_services.senses.static.contexts import TableScorer
from polyseme_services.vectors.centred import NO_WORD

_EXAMPLES = 2
"""The most examples that a sense keeps."""
_CANDIDATES = 5
"""The number of sentences that are read for each sense, to choose its examples from."""
_ALIKE = 80
"""Two examples whose texts are this similar, in percent, count as the same."""
_SAMPLE = 200
"""About this many occurrences of an ambiguous word are disambiguated."""
_SAMPLE_OF_ONE_SENSE = 10
"""About this many occurrences are sampled of a word with one sense."""
_READABLE_LENGTHS = range(7, 21)
"""Sentences of these numbers of words are preferred as examples."""
_LONGEST_EXAMPLE = 100
"""The most words in an example."""
_USES_AT_ONCE = 20_000


class Uses(NamedTuple):
    """Occurrences of words in a corpus and the senses chosen for them, with one entry for each."""

    tokens: Ints
    senses: Ints
    confidences: Floats
    margins: Floats
    shards: Ints
    sentences: Ints
    lengths: Ints
    """The number of words in the occurrence's sentence, which `shards` and `sentences` locate."""


def disambiguate_corpus(
    table: SenseTable, corpus: Corpus, rows: Ints, chances: Floats, progress: Progress
) -> Uses:
    """Choose a sense for a random sample of the words and phrases in a corpus.

    A sentence that repeats an earlier one is never sampled.

    Args:
        table: The senses to choose from.
        corpus: The text, whose shards are read in threads.
        rows: For each token of the corpus, its row in the table's model. The last entry is for
            `END`.
        chances: For each token, the probability that an occurrence is sampled. It must be 0 for a
            token without senses.
        progress: Receives the share of the shards that are done.
    """
    scorer, sizes = TableScorer(table), corpus.phrases.sizes()

    def of_shard(number: int) -> list[Uses]:
        """Sample and disambiguate the occurrences in shard `number`, which is also the seed."""
        stored = corpus.shards[number].tokens()
        words = corpus.single_words(stored)
        is_phrase = corpus.phrases.is_phrase[stored]
        tokens = np.concatenate([words, stored[is_phrase]])
        ends = np.concatenate([np.arange(len(words)) + 1, sizes[stored].cumsum()[is_phrase]])
        is_new = ~corpus.shards[number].is_repeat(0, len(stored))
        is_new = np.concatenate([is_new.repeat(sizes[stored]), is_new[is_phrase]])
        is_drawn = np.random.default_rng(number).random(len(tokens)) < chances[tokens]
        chosen = np.flatnonzero(is_drawn & is_new)
        text, sentences = rows[words], np.cumsum(words == END) - (words == END)
        lengths = np.bincount(sentences) - 1

        def of_block(block: Ints) -> Uses:
            """Disambiguate the occurrences at the positions `block` of this shard's `tokens`."""
            used, starts = tokens[block], ends[block] - sizes[tokens[block]]
            around = context_windows(text, sentences, starts, ends[block])
            places, confidences, margins = scorer.choose(rows[used], around)
            return Uses(
                used,
                table.firsts[rows[used]] + places,
                confidences,
                margins,
                np.full(len(block), number),
                sentences[starts],
                lengths[sentences[starts]],
            )

        return [of_block(block) for block in blocks_of(chosen, _USES_AT_ONCE)]

    shards = range(len(corpus.shards))
    found = tracked(in_threads(of_shard, shards), len(shards), "reading uses", progress)
    nothing = Uses._make([np.empty(0, np.intp)] * len(Uses._fields))
    blocks = [nothing, *(block for shard in found for block in shard)]
    return Uses._make(map(np.concatenate, zip(*blocks, strict=True)))


def find_usage(table: SenseTable, corpus: Corpus, progress: Progress) -> Usage:
    """Estimate each sense's share of its word's occurrences, and choose example sentences.

    Both come from a seeded sample of each word's occurrences in the corpus. Whole sentences are
    preferred to fragments, and a sense gets no two examples that are alike.
    """
    known = table.model.vocabulary.rows
    rows = np.array([*(known.get(word, NO_WORD) for word in corpus.words), NO_WORD])
    senses = np.where(rows == NO_WORD, 0, table.counts[rows])
    wanted = np.select([senses > 1, senses == 1], [_SAMPLE, _SAMPLE_OF_ONE_SENSE])
    chances = wanted / np.maximum(np.append(corpus.counts_once, 0), 1)
    uses = disambiguate_corpus(table, corpus, rows, chances, progress)

    times = np.bincount(uses.senses, minlength=len(table.weights))
    word_of = np.arange(len(table.counts)).repeat(table.counts)
    totals = np.bincount(word_of, times)[word_of]
    examples: dict[int, list[Sentence]] = defaultdict(list)
    clearest = _clearest_sentences(uses, corpus)
    for sense, sentence in sorted(clearest, key=lambda one: _is_fragment(one[1])):
        chosen = examples[sense]
        if len(chosen) < _EXAMPLES and all(ratio(sentence.text, e.text) < _ALIKE for e in chosen):
            chosen.append(sentence)
    return {
        sense: (round(float(times[sense] / totals[sense]), 2), examples[sense])
        for sense in np.flatnonzero(totals).tolist()
    }


def _is_fragment(sentence: Sentence) -> bool:
    """Return whether a sentence starts in lower case, or ends in a letter, digit or comma."""
    return sentence.text[0].islower() or sentence.text[-1].isalnum() or sentence.text[-1] == ","


def _clearest_sentences(uses: Uses, corpus: Corpus) -> Iterator[tuple[int, Sentence]]:
    """Yield pairs of a sense's number and a sentence that shows it, a few for each sense.

    Those of a readable length come first, and among them the ones whose context favours the sense
    by the widest margin.
    """
    order = np.lexsort([-uses.margins, ~np.isin(uses.lengths, _READABLE_LENGTHS), uses.senses])
    order = order[uses.lengths[order] <= _LONGEST_EXAMPLE]
    senses = uses.senses[order]
    best = order[np.arange(len(order)) - np.searchsorted(senses, senses) < _CANDIDATES]
    sentences: dict[int, Sentence] = {}
    for shard in corpus.shards:
        here = best[uses.shards[best] == shard.number]
        found = read_sentences(corpus, shard, uses.sentences[here])
        sentences.update(zip(here.tolist(), found, strict=True))
    return ((int(uses.senses[use]), sentences[use]) for use in best.tolist())
