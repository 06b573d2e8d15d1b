"""Choosing the sentences in which each term's uses are read.

Every term takes its candidates in one order, which comes from hashes of their words, so nearly the
same text gives nearly the same sample. Among those it prefers the sentences that a rarer term needs
anyway, since a sentence is encoded only once.
"""

import zlib
from typing import NamedTuple

import numpy as np

from polyseme_services.corpus.shards import END, Corpus, Shard
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import Progress, in_threads, tracked
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.induction.terms import Terms, new_words
from polyseme_services.senses.limits import FEWEST_USES

_USUAL_USES = 32
_MOST_USES = 200
_SAMPLED_SHARE = 0.25
"""A term gets this share of its uses, if that is between the usual number and the most."""
_SMALL_TEXT = 250_000
"""Up to this many words, a text is quickly read, and a term gets all its uses up to the most."""
_USES_TIMES_RANK = 300_000
"""A term's sample is at most this over its rank, which bounds the cost of a large vocabulary."""
_USES_OF_ONE_SENSE = 5
"""The sample of a word that serves the grammar, or that stands only in tables and headings."""
_CANDIDATES = 2
"""A term chooses among this many times its sample, which limits the bias of its preference."""
_NEEDED_SHARE = 0.6
"""This share of a term's sample is read in any case, and the rest if other terms need it."""
_NEEDED_OF_PHRASE = 0.45
"""A phrase seldom has two meanings, so less is read for its sake."""
_PROSE_LENGTHS = 5, 100
_LEAST_GRAMMAR = 0.12
"""In prose, at least this share of a sentence's words serve the grammar."""
_LEAST_PROSE = 0.2
"""If a smaller share of a text's sentences are prose, as in a list of titles, all count as such."""


class Sample(NamedTuple):
    """Pairs of a term and a sentence that has it, in the order of the text."""

    terms: Ints
    shards: Ints
    sentences: Ints
    """Each sentence's number in its shard."""
    is_prose: Mask
    """Whether it is running text, and no heading, row of a table or piece of code."""


def draw_sample(corpus: Corpus, terms: Terms, progress: Progress) -> Sample:
    """Draw each term's sentences. Those that are not prose only make up a handful."""
    grammar = grammar_words(corpus.manifest["language"])
    is_grammar = np.array([*map(grammar.__contains__, corpus.words), False])
    hashes = np.array([*(zlib.crc32(word.encode()) for word in corpus.words), 0], np.uint32)
    share = max(_SAMPLED_SHARE, _SMALL_TEXT / max(corpus.length_once(), 1))
    wanted = np.clip(share * terms.counts, _USUAL_USES, _MOST_USES)
    wanted = np.minimum(wanted, _USES_TIMES_RANK / np.arange(1, len(wanted) + 1)).clip(FEWEST_USES)
    wanted[[lemma in grammar for lemma in terms.lemmas]] = _USES_OF_ONE_SENSE

    def of_shard(shard: Shard) -> tuple[Ints, Mask]:
        """Return a shard's first candidates as five rows, and which of its sentences are prose."""
        words, is_new = new_words(corpus, shard)
        [ends] = np.nonzero(words == END)
        starts = np.append(0, ends[:-1] + 1)
        lengths, in_grammar = ends - starts, np.add.reduceat(is_grammar[words], starts, dtype=int)
        is_prose = lengths.clip(*_PROSE_LENGTHS) == lengths
        is_prose &= in_grammar >= _LEAST_GRAMMAR * lengths
        turns = np.add.reduceat(hashes[words], starts, dtype=np.uint32)
        found, positions = terms.occurrences(words)
        pairs = np.unique((found * len(ends) + ends.searchsorted(positions))[is_new[positions]])
        found, sentences = np.divmod(pairs, max(len(ends), 1))
        rows = [found, np.full(len(found), shard.number), sentences, is_prose[sentences]]
        return _first(np.array([*rows, turns[sentences]]), _CANDIDATES * wanted), is_prose

    shards = in_threads(of_shard, corpus.shards)
    tables, marks = zip(
        *tracked(shards, len(corpus.shards), "sampling uses", progress), strict=True
    )
    table = np.hstack(tables)
    table[3] |= np.concatenate(marks).mean() < _LEAST_PROSE
    table = _first(table, _CANDIDATES * wanted)
    table = table[:, (table[3] == 1) | (_ranks(table[0]) < _USES_OF_ONE_SENSE)]
    is_phrase = np.array([len(terms.runs[lemma]) > 1 for lemma in terms.lemmas], bool)
    needed = np.ceil(np.where(is_phrase, _NEEDED_OF_PHRASE, _NEEDED_SHARE) * wanted).astype(int)
    table = table[:, _is_read(table, needed)]
    table = table[:, _ranks(table[0]) < wanted[table[0]]]
    found, shard_numbers, sentences, is_prose, _ = table[:, np.lexsort(table[[2, 1]])]
    return Sample(found, shard_numbers, sentences, is_prose == 1)


def _first(table: Ints, wanted: Ints) -> Ints:
    """Sort candidates by term, and keep the `wanted` number of each: prose first, then by turn."""
    terms, _, _, is_prose, turns = table
    table = table[:, np.argsort((terms << 33) + ((1 - is_prose) << 32) + turns, kind="stable")]
    return table[:, _ranks(table[0]) < wanted[table[0]]]


def _is_read(table: Ints, needed: Ints) -> Mask:
    """Mark the sorted candidates whose sentences are read, so that each term has what it needs."""
    _, sentences = np.unique((table[1] << 32) + table[2], return_inverse=True)
    is_read, starts = np.zeros(len(sentences), bool), table[0].searchsorted(np.arange(len(needed)))
    for own, count in reversed(list(zip(np.split(sentences, starts)[1:], needed, strict=True))):
        is_read[own[np.argsort(~is_read[own], kind="stable")[:count]]] = True
    return is_read[sentences]


def _ranks(terms: Ints) -> Ints:
    """Count, for each item of a sorted array, the equal ones before it."""
    return np.arange(len(terms)) - terms.searchsorted(terms)
