"""How a corpus uses each sense: its share of the word's occurrences, and examples."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from polyseme_services.corpus.occurrences import Sentence, read_sentences
from polyseme_services.corpus.shards import END, Corpus
from polyseme_services.encoders.static import context_windows
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.senses.inventory.stored import USAGE, Inventory
from polyseme_services.senses.static.contexts import SenseScorer
from polyseme_services.vectors.centred import NO_WORD

Usage = dict[int, tuple[float, list[Sentence]]]
"""By the sense's number."""

_EXAMPLES, _CANDIDATES = 2, 5
_ALIKE = 80  # Percent.
_SAMPLE, _SAMPLE_OF_ONE_SENSE = 200, 10
_READABLE, _LONGEST_EXAMPLE = range(7, 21), 100
_AT_ONCE = 20_000
_LONG = 10_000_000  # characters, past which tight compression takes longer than the rest


class Uses(NamedTuple):
    """Occurrences in a corpus, and what became of each."""

    tokens: Ints
    senses: Ints
    confidences: Floats
    margins: Floats
    shards: Ints
    sentences: Ints
    lengths: Ints
    """Of those sentences, in words."""


def disambiguate_corpus(
    inventory: Inventory, corpus: Corpus, rows: Ints, chances: Floats, progress: Progress
) -> Uses:
    """Token t is the model's word `rows[t]`, and is sampled with `chances[t]`. `END` comes last."""
    scorer, sizes = SenseScorer(inventory), corpus.phrases.sizes()

    def of_shard(number: int) -> list[Uses]:
        stored = corpus.shards[number].tokens()
        words = corpus.single_words(stored)
        is_phrase = corpus.phrases.is_phrase[stored]
        tokens = np.concatenate([words, stored[is_phrase]])
        ends = np.concatenate([np.arange(len(words)) + 1, sizes[stored].cumsum()[is_phrase]])
        chosen = np.flatnonzero(np.random.default_rng(number).random(len(tokens)) < chances[tokens])
        text, sentences = rows[words], np.cumsum(words == END) - (words == END)
        lengths = np.bincount(sentences) - 1

        def of_block(block: Ints) -> Uses:
            used, starts = tokens[block], ends[block] - sizes[tokens[block]]
            around = context_windows(text, sentences, starts, ends[block])
            choices = scorer.choose(rows[used], around)
            return Uses(
                used,
                inventory.firsts[rows[used]] + choices.places,
                choices.confidences,
                choices.margins,
                np.full(len(block), number),
                sentences[starts],
                lengths[sentences[starts]],
            )

        return [of_block(chosen[i : i + _AT_ONCE]) for i in range(0, len(chosen), _AT_ONCE)]

    shards = range(len(corpus.shards))
    found = tracked(in_threads(of_shard, shards), len(shards), "reading uses", progress)
    nothing = Uses._make([np.empty(0, np.intp)] * len(Uses._fields))
    blocks = [nothing, *(block for shard in found for block in shard)]
    return Uses._make(map(np.concatenate, zip(*blocks, strict=True)))


def find_usage(inventory: Inventory, corpus: Corpus, progress: Progress) -> Usage:
    """From a seeded sample of each word's occurrences."""
    known = inventory.model.vocabulary.rows
    rows = np.array([*(known.get(word, NO_WORD) for word in corpus.words), NO_WORD])
    senses = np.where(rows == NO_WORD, 0, inventory.counts[rows])
    wanted = np.select([senses > 1, senses == 1], [_SAMPLE, _SAMPLE_OF_ONE_SENSE])
    chances = wanted / np.maximum(np.append(corpus.counts, 0), 1)
    uses = disambiguate_corpus(inventory, corpus, rows, chances, progress)

    times = np.bincount(uses.senses, minlength=len(inventory.weights))
    word_of = np.arange(len(inventory.counts)).repeat(inventory.counts)
    totals = np.bincount(word_of, times)[word_of]
    examples: dict[int, list[Sentence]] = defaultdict(list)
    for sense, sentence in sorted(_clearest(uses, corpus), key=lambda one: _is_fragment(one[1])):
        chosen = examples[sense]
        if len(chosen) < _EXAMPLES and all(ratio(sentence.text, e.text) < _ALIKE for e in chosen):
            chosen.append(sentence)
    return {
        sense: (round(float(times[sense] / totals[sense]), 2), examples[sense])
        for sense in np.flatnonzero(totals).tolist()
    }


def write_usage(folder: Path, usage: Usage) -> None:
    text = json.dumps(usage, ensure_ascii=False, separators=(",", ":"))
    (folder / USAGE).write_bytes(lzma.compress(text.encode(), preset=6 if len(text) < _LONG else 1))


def _is_fragment(sentence: Sentence) -> bool:
    return sentence.text[0].islower() or sentence.text[-1].isalnum() or sentence.text[-1] == ","


def _clearest(uses: Uses, corpus: Corpus) -> Iterator[tuple[int, Sentence]]:
    """A few sentences for each sense, best first: of a readable length, and with a wide margin."""
    order = np.lexsort([-uses.margins, ~np.isin(uses.lengths, _READABLE), uses.senses])
    order = order[uses.lengths[order] <= _LONGEST_EXAMPLE]
    senses = uses.senses[order]
    best = order[np.arange(len(order)) - np.searchsorted(senses, senses) < _CANDIDATES]
    sentences: dict[int, Sentence] = {}
    for shard in corpus.shards:
        here = best[uses.shards[best] == shard.number]
        found = read_sentences(corpus, shard, uses.sentences[here])
        sentences.update(zip(here.tolist(), found, strict=True))
    return ((int(uses.senses[use]), sentences[use]) for use in best.tolist())
