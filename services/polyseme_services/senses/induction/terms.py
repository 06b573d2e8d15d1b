"""A corpus's terms: the lemmas and phrases that it uses often enough to find their senses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme_services.corpus.shards import END, Corpus, Shard
from polyseme_services.runtime.arrays import Ints, Mask
from polyseme_services.runtime.work import in_threads
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.forms import inflected_from
from polyseme_services.senses.limits import FEWEST_USES, LONGEST_PHRASE, MOST_WORDS
from polyseme_services.text.spelling import phrase_spelling, tied

_LEAST_OF_BASE = 0.1
"""A form joins its base if that is this frequent beside it. "statistics" thus stays apart."""
_FEWEST_OF_FORM = 3
"""A pair of words that is rarer than this is not even counted towards its other forms."""
_MOST_PAIRS = 5_000
_LEAST_LIFT = 16
"""Two words are a compound if they stand in a row this many times as often as by chance."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Terms:
    """The terms of a corpus, numbered from the most frequent.

    Attributes:
        lemmas: Each term's spelling. A phrase has underscores.
        counts: How often the text has each in any form, without repeated sentences.
        numbers: The term that each written form stands for.
        runs: The ids of the single words that each of those forms consists of.
    """

    lemmas: Sequence[str]
    counts: Ints
    numbers: Mapping[str, int]
    runs: Mapping[str, Sequence[int]]

    def occurrences(self, words: Ints) -> tuple[Ints, Ints]:
        """Find the terms in a text of single words' ids. Return their numbers and positions."""
        found, hashes = [], np.zeros(len(words), np.uint64)
        for size, (known, numbers) in enumerate(self._by_size):
            hashes = hashes[: len(words) - size] * _MULTIPLIER + words[size:].astype(np.uint64)
            if len(known):
                places = known.searchsorted(hashes) % len(known)
                [positions] = np.nonzero(known[places] == hashes)
                found.append((numbers[places[positions]], positions))
        return tuple(np.hstack([np.empty((2, 0), np.intp), *found]))

    @cached_property
    def _by_size(self) -> list[tuple[Ints, Ints]]:
        """For forms of one word, of two and so on, their sorted hashes and their terms' numbers."""
        tables: list[tuple[Ints, Ints]] = []
        for size in range(1, max(map(len, self.runs.values()), default=0) + 1):
            forms = [form for form, run in self.runs.items() if len(run) == size]
            hashes = np.zeros(len(forms), np.uint64)
            for ids in np.array([self.runs[form] for form in forms], np.uint64).T:
                hashes = hashes * _MULTIPLIER + ids
            order = hashes.argsort()
            tables.append((hashes[order], np.array([self.numbers[f] for f in forms], int)[order]))
        return tables


def find_terms(corpus: Corpus, known: int) -> Terms:
    """List a corpus's words, its joined phrases and its other compounds, each under its lemma.

    Only the first `known` words, which the model has vectors for, can be lemmas.
    """
    words, language = corpus.words, corpus.manifest["language"]
    counts = dict(zip(words, corpus.counts_once.tolist(), strict=True))
    runs: dict[str, Sequence[int]] = {word: [token] for token, word in enumerate(words)}
    for token in np.flatnonzero(corpus.phrases.is_phrase).tolist():
        if counts[words[token]] < _FEWEST_OF_FORM:
            del runs[words[token]]
        else:
            runs[words[token]] = corpus.single_words(np.array([token])).tolist()
    for pair, count in _compounds(corpus):
        spelling = phrase_spelling([words[token] for token in pair])
        if len(runs.get(spelling, pair)) == 1:  # An identifier is spelt like the pair.
            spelling = tied(spelling)
        if len(runs.setdefault(spelling, pair)) > 1:
            counts[spelling] = count

    bases = inflected_from(language)

    def lemma_of(form: str) -> str:
        """Return the commonest base of a form that the text has often enough, or else the form."""
        last = words[runs[form][-1]]
        found = (form.removesuffix(last) + base for base in bases(last))
        best = max(filter(runs.__contains__, found), key=counts.__getitem__, default=form)
        return best if counts[best] >= _LEAST_OF_BASE * counts[form] else form

    # A form that occurs once adds little, and a large text has a million of them.
    forms = [form for form, run in runs.items() if len(run) <= LONGEST_PHRASE and counts[form] > 1]
    lemmas = {form: lemma_of(form) for form in forms}
    lemmas |= {lemma: lemma for lemma in lemmas.values()}
    totals = Counter[str]()
    for form, lemma in lemmas.items():
        totals[lemma] += counts[form]
    kept = [(lemma, n) for lemma, n in totals.most_common() if max(runs[lemma]) < known]
    kept = [(lemma, n) for lemma, n in kept[:MOST_WORDS] if n >= FEWEST_USES]
    of_lemma = {lemma: number for number, (lemma, _) in enumerate(kept)}
    numbers = {form: of_lemma[lemma] for form, lemma in lemmas.items() if lemma in of_lemma}
    sizes = np.array([count for _, count in kept], np.intp)
    return Terms(list(of_lemma), sizes, numbers, {form: runs[form] for form in numbers})


def new_words(corpus: Corpus, shard: Shard) -> tuple[Ints, Mask]:
    """Return a shard's text as single words, and mark those whose sentence is not a repeat."""
    stored = shard.tokens()
    is_new = ~shard.is_repeat(0, len(stored))
    return corpus.single_words(stored), is_new.repeat(corpus.phrases.sizes()[stored])


def _compounds(corpus: Corpus) -> Iterator[tuple[Sequence[int], int]]:
    """Yield the commonest pairs of content words that keep together, with their counts."""
    grammar, counts = grammar_words(corpus.manifest["language"]), corpus.counts_once
    is_content = [len(word) > 1 and word.isalpha() and word not in grammar for word in corpus.words]
    may_join = np.append(is_content & (counts >= _FEWEST_OF_FORM), False)

    def count(shard: Shard) -> Ints:
        """Return the keys of a shard's pairs above their counts, shape (2, pairs)."""
        words, is_new = new_words(corpus, shard)
        joins = may_join[words] & is_new & (words != END)
        [firsts] = np.nonzero(joins[:-1] & joins[1:])
        keys = words[firsts].astype(np.int64) * len(counts) + words[firsts + 1]
        return np.array(np.unique(keys, return_counts=True))

    keys, times = np.hstack(list(in_threads(count, corpus.shards)))
    keys, places = np.unique(keys, return_inverse=True)
    times, pairs = np.bincount(places, times), np.column_stack(np.divmod(keys, len(counts)))
    by_chance = counts[pairs].astype(float).prod(axis=1) / corpus.length_once()
    [kept] = np.nonzero((times >= _FEWEST_OF_FORM) & (times >= _LEAST_LIFT * by_chance))
    for place in kept[np.argsort(-times[kept], kind="stable")[:_MOST_PAIRS]].tolist():
        yield pairs[place].tolist(), int(times[place])
