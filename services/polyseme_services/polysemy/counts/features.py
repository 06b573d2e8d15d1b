"""Extracting the predictor's features of a word. None comes from the labels or a dictionary.

A feature's name starts with its group, by which the baselines choose theirs. A stored predictor
reads the features by position and checks their names, so neither may change.
"""

import zlib
from collections.abc import Callable, Container
from itertools import islice

import numpy as np

from polyseme_services.polysemy.counts import morphology
from polyseme_services.polysemy.counts.morphology import SuffixRule, longer_form, shorter_form
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.text.language import general_frequencies
from polyseme_services.topology.measurements import Columns, Measure
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import cosine

_CENTRE_WORDS = 20_000
"""The vocabulary's centre is the mean of this many of the most frequent words."""
_COMPOUND_WORDS = 100_000
"""Compounds are counted among this many of the language's most frequent words."""
_RULE_WORDS = 50_000
"""Suffix rules are learned from this many of the model's most frequent words."""
_AFFIX_BUCKETS = 512
_MOST_COORDINATES = 512
"""The most coordinates of a vector that enter the ridge regressions."""


class FeatureExtractor:
    """Computes the predictor's features for any of one model's words."""

    def __init__(
        self, model: Model, frequencies: Frequencies, rules: list[SuffixRule], measure: Measure
    ) -> None:
        """Prepare what all words share: frequencies, counts of compounds, and the mean vector.

        Args:
            rules: The suffix rules that lead from a word to its other forms.
            measure: Gives the geometric features and the neighbours of the words in some rows.
        """
        self._model, self._rules, self._measure = model, rules, measure
        self._log_own, self._log_general = frequencies.log_own, frequencies.log_general
        self._lexicon = general_frequencies(model.manifest["language"])
        common = set(islice(self._lexicon, _COMPOUND_WORDS))
        self._starts, self._ends = morphology.compound_counts(common)
        self._centre = model.vectors.unit(frequencies.order[:_CENTRE_WORDS]).mean(axis=0)
        # Rounded, or trees would learn from the rounding errors of vectors of unit length.
        self._log_lengths = np.log(model.vectors.lengths).round(2)

    def extract(self, rows: Ints) -> WordFeatures:
        """Compute all the predictor's features for each of the model's words in `rows`.

        They cover each word's geometry, frequency, spelling and neighbours, and the other forms of
        both the word and its base form.
        """
        words = self._model.spellings_at(rows)
        geometry, near = self._measure(rows)
        # A dictionary gives "Banks" the senses of "bank", so that word's features matter too.
        lower = self._rows([word.lower() for word in words])
        lower = np.where(lower >= 0, lower, rows)
        base, base_columns = self._base_forms(lower)
        own = self._lexical_features(lower)
        of_base = own if np.array_equal(base, lower) else self._lexical_features(base)
        columns = {
            **geometry,
            "frequency/own": self._log_own[rows],
            "frequency/general": self._log_general[rows],
            "spelling/capitals": [sum(map(str.isupper, word)) / len(word) for word in words],
            "spelling/letters": [sum(map(str.isalpha, word)) / len(word) for word in words],
            "vector/length": self._log_lengths[rows],
            **self._neighbour_features(near),
            **base_columns,
            **{f"word/{name}": values for name, values in own.items()},
            **{f"base/{name}": values for name, values in of_base.items()},
        }
        return WordFeatures(
            names=list(columns),
            table=np.array(list(columns.values()), np.float32).T,
            vectors=self._coordinates(rows),
            context=np.hstack([self._coordinates(base), _hashed_affixes(words)]),
            neighbours=near,
        )

    def _neighbour_features(self, near: Ints) -> Columns:
        """Average two log frequencies and the log vector length over each word's neighbours.

        `near` holds the neighbours' rows, nearest first, shape (n, k). There is a feature for the
        nearest 10 and one for all k. It is NaN for a word whose rows are padded with −1 there.
        """
        properties = self._log_own, self._log_general, self._log_lengths
        return {
            f"neighbours/{name} {n}": _at_rows(values, near[:, :n]).mean(axis=1)
            for name, values in zip(("frequency", "general", "length"), properties, strict=True)
            for n in (10, near.shape[1])
        }

    def _base_forms(self, rows: Ints) -> tuple[Ints, Columns]:
        """Find the base form of each word in `rows`, such as "bank" for "banking".

        Of the shorter forms that the suffix rules give and the model has, it is the one with the
        most similar vector.

        Returns:
            The base forms' rows, shape (n,), and three features: the rule's index, the cosine, and
            the base form's log frequency less the word's. A word with no shorter form is its own
            base form, and its features are NaN.
        """
        forms = np.column_stack([self._form_rows(shorter_form, rows), np.full(len(rows), -1)])
        similarities = np.nan_to_num(self._form_similarities(rows, forms), nan=-2)
        rule = similarities.argmax(axis=1)
        base = forms[np.arange(len(rows)), rule]
        return np.where(base >= 0, base, rows), {
            "base/rule": np.where(base >= 0, rule, np.nan),
            "base/similarity": np.where(base >= 0, similarities.max(axis=1), np.nan),
            "base/relative frequency": _at_rows(self._log_general, base) - self._log_general[rows],
        }

    def _lexical_features(self, rows: Ints) -> Columns:
        """Compute named features of each word in `rows` and of its longer forms, each shape (n,).

        Those of the word are its frequencies, its letters, its vector's length and closeness to the
        centre, and its use in compounds. Those of the forms, such as "banks" for "bank", are their
        frequency and their cosine with the word, in total and for each suffix rule.
        """
        words = [word.lower() for word in self._model.spellings_at(rows)]
        forms = self._form_rows(longer_form, rows)
        similarities = self._form_similarities(rows, forms)
        frequencies = _at_rows(self._log_own, forms)
        columns = {
            "frequency": self._log_own[rows],
            "general": self._log_general[rows],
            "specialisation": self._log_own[rows] - self._log_general[rows],
            "letters": np.array(list(map(len, words))),
            "length": self._log_lengths[rows],
            "centrality": np.einsum("ij,j->i", self._model.vectors.unit(rows), self._centre),
            "compounds": np.log1p([self._starts[word] for word in words]),
            "endings": np.log1p([self._ends[word] for word in words]),
            "forms": (forms >= 0).sum(axis=1),
            "forms' frequency": np.log(1e-9 + np.nansum(np.exp(frequencies), axis=1)),
            "forms' similarity": np.nansum(similarities, axis=1),
        }
        for i, rule in enumerate(self._rules):
            # The language in general has forms that are too rare for the model.
            spellings = (longer_form(word, rule, self._lexicon) for word in words)
            general = [self._lexicon.get(form, np.nan) for form in spellings]
            change = "-{} to -{}".format(*rule)
            columns[f"frequency, {change}"] = frequencies[:, i]
            columns[f"general, {change}"] = np.log(general)
            columns[f"similarity, {change}"] = similarities[:, i]
        return columns

    def _form_rows(
        self, form: Callable[[str, SuffixRule, Container[str]], str], rows: Ints
    ) -> Ints:
        """Return the model's row of each word's form under each suffix rule, shape (n, rules).

        `form` is `longer_form` or `shorter_form`. The row is −1 where the model has no such form.
        """
        known = self._model.vocabulary.unmarked.rows
        forms = [
            form(word, rule, known)
            for word in self._model.spellings_at(rows)
            for rule in self._rules
        ]
        return self._rows(forms).reshape(len(rows), len(self._rules))

    def _form_similarities(self, rows: Ints, forms: Ints) -> Floats:
        """Return the cosine between each word in `rows` and each of its forms, shape (n, m).

        `forms` holds the forms' rows, shape (n, m). Where it has −1, the cosine is NaN.
        """
        similarities = np.full(forms.shape, np.nan)
        word, rule = np.nonzero(forms >= 0)
        similarities[word, rule] = cosine(self._model.vectors, rows[word], forms[word, rule])
        return similarities

    def _coordinates(self, rows: Ints) -> Floats:
        """Return the unit vectors of the words in `rows`, shape (n, at most `_MOST_COORDINATES`).

        Longer vectors have adjacent coordinates summed, to bound the ridge regressions' size.
        """
        unit = self._model.vectors.unit(rows)
        step = -(-unit.shape[1] // _MOST_COORDINATES)
        return np.add.reduceat(unit, np.arange(0, unit.shape[1], step), axis=1)

    def _rows(self, words: list[str]) -> Ints:
        """Return the model's row of each word exactly as it is spelt, or −1 if there is none."""
        known = self._model.vocabulary.unmarked.rows
        return np.array([known.get(word, -1) for word in words], np.intp)


def suffix_rules(model: Model, frequencies: Frequencies) -> list[SuffixRule]:
    """Learn suffix rules, such as e → ing, from the model's frequent words of letters alone."""
    common = model.spellings_at(frequencies.order[:_RULE_WORDS])
    return morphology.learn_rules(word for word in common if word.isalpha())


def needs_no_vectors(name: str) -> bool:
    """Tell whether the feature called `name` comes from spellings and their frequencies alone."""
    uses_vectors = any(part in name for part in ("similarity", "length", "centrality"))
    return name.startswith(("frequency/", "spelling/", "word/")) and not uses_vectors


def _hashed_affixes(words: list[str]) -> Floats:
    """Encode each word's first 2 and 3 and last 1 to 4 letters by feature hashing.

    Each affix, in lower case, adds 0.3 to its bucket. The shape is (len(words), `_AFFIX_BUCKETS`).
    """
    hashed = np.zeros((len(words), _AFFIX_BUCKETS), np.float32)
    for row, word in enumerate(map(str.lower, words)):
        for affix in (f"^{word[:2]}", f"^{word[:3]}", *(f"{word[-n:]}$" for n in (1, 2, 3, 4))):
            hashed[row, zlib.crc32(affix.encode()) % _AFFIX_BUCKETS] += 0.3
    return hashed


def _at_rows(values: Floats, rows: Ints) -> Floats:
    """Return `values[rows]`, with NaN wherever a row is −1. The shape is that of `rows`."""
    return np.where(rows >= 0, values[rows], np.nan)
