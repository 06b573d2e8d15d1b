"""What the predictor knows about a word. None of it comes from the labels or a dictionary.

A feature's name starts with its group, by which the baselines choose theirs.
"""

import zlib
from collections.abc import Callable, Container
from itertools import islice

import numpy as np

from polyseme_services.polysemy.counts.morphology import (
    SuffixRule,
    compound_counts,
    learn_rules,
    longer_form,
    shorter_form,
)
from polyseme_services.polysemy.counts.word_features import WordFeatures
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.text.language import general_frequencies
from polyseme_services.topology.measurements import Columns, Measure
from polyseme_services.vectors.frequency import Frequencies
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import cosine

_TYPICAL_WORDS = 20_000
_COMPOUND_WORDS = 100_000
_RULE_WORDS = 50_000
_AFFIX_BUCKETS = 512
_MOST_COORDINATES = 512


class FeatureExtractor:
    def __init__(
        self, model: Model, frequencies: Frequencies, rules: list[SuffixRule], measure: Measure
    ) -> None:
        self._model, self._rules, self._measure = model, rules, measure
        self._own, self._general = frequencies.log_own, frequencies.log_general
        self._lexicon = general_frequencies(model.manifest["language"])
        self._starts, self._ends = compound_counts(set(islice(self._lexicon, _COMPOUND_WORDS)))
        self._centre = model.vectors.unit(frequencies.order[:_TYPICAL_WORDS]).mean(axis=0)
        # Rounded, or trees would learn from the rounding errors of vectors of unit length.
        self._lengths = np.log(model.vectors.lengths).round(2)

    def extract(self, rows: Ints) -> WordFeatures:
        words = self._words(rows)
        geometry, near = self._measure(rows)
        # A dictionary gives "Banks" the senses of "bank", so that word's features matter too.
        lower = self._rows([word.lower() for word in words])
        lower = np.where(lower >= 0, lower, rows)
        base, origin = self._base_forms(lower)
        own = self._profile(lower)
        of_base = own if np.array_equal(base, lower) else self._profile(base)
        columns = {
            **geometry,
            "frequency/own": self._own[rows],
            "frequency/general": self._general[rows],
            "spelling/capitals": [sum(map(str.isupper, word)) / len(word) for word in words],
            "spelling/letters": [sum(map(str.isalpha, word)) / len(word) for word in words],
            "vector/length": self._lengths[rows],
            **self._neighbours(near),
            **origin,
            **{f"word/{name}": values for name, values in own.items()},
            **{f"base/{name}": values for name, values in of_base.items()},
        }
        return WordFeatures(
            names=list(columns),
            table=np.array(list(columns.values()), np.float32).T,
            vectors=self._coordinates(rows),
            context=np.hstack([self._coordinates(base), _affixes(words)]),
            near=near,
        )

    def _neighbours(self, near: Ints) -> Columns:
        properties = {"frequency": self._own, "general": self._general, "length": self._lengths}
        return {
            f"neighbours/{name} {n}": _at(values, near[:, :n]).mean(axis=1)
            for name, values in properties.items()
            for n in (10, near.shape[1])
        }

    def _base_forms(self, rows: Ints) -> tuple[Ints, Columns]:
        """Each word's most similar shorter form, or else the word itself."""
        forms = np.column_stack([self._forms(shorter_form, rows), np.full(len(rows), -1)])
        similarities = np.nan_to_num(self._similarities(rows, forms), nan=-2)
        rule = similarities.argmax(axis=1)
        base = forms[np.arange(len(rows)), rule]
        return np.where(base >= 0, base, rows), {
            "base/rule": np.where(base >= 0, rule, np.nan),
            "base/similarity": np.where(base >= 0, similarities.max(axis=1), np.nan),
            "base/relative frequency": _at(self._general, base) - self._general[rows],
        }

    def _profile(self, rows: Ints) -> Columns:
        """Of the words themselves, and of their longer forms."""
        words = [word.lower() for word in self._words(rows)]
        forms = self._forms(longer_form, rows)
        similarities, frequencies = self._similarities(rows, forms), _at(self._own, forms)
        columns = {
            "frequency": self._own[rows],
            "general": self._general[rows],
            "specialisation": self._own[rows] - self._general[rows],
            "letters": np.array(list(map(len, words))),
            "length": self._lengths[rows],
            "centrality": np.einsum("ij,j->i", self._model.vectors.unit(rows), self._centre),
            "compounds": np.log1p([self._starts[word] for word in words]),
            "endings": np.log1p([self._ends[word] for word in words]),
            "forms": (forms >= 0).sum(axis=1),
            "forms' frequency": np.log(1e-9 + np.nansum(np.exp(frequencies), axis=1)),
            "forms' similarity": np.nansum(similarities, axis=1),
        }
        for i, rule in enumerate(self._rules):
            # The language in general has forms that are too rare for the model.
            general = [
                self._lexicon.get(longer_form(w, rule, self._lexicon), np.nan) for w in words
            ]
            change = "-{} to -{}".format(*rule)
            columns[f"frequency, {change}"] = frequencies[:, i]
            columns[f"general, {change}"] = np.log(general)
            columns[f"similarity, {change}"] = similarities[:, i]
        return columns

    def _forms(self, form: Callable[[str, SuffixRule, Container[str]], str], rows: Ints) -> Ints:
        """The row of each word's form under each rule, or -1."""
        known = self._model.vocabulary.rows
        forms = [form(word, rule, known) for word in self._words(rows) for rule in self._rules]
        return self._rows(forms).reshape(len(rows), len(self._rules))

    def _similarities(self, rows: Ints, forms: Ints) -> Floats:
        similarities = np.full(forms.shape, np.nan)
        word, rule = np.nonzero(forms >= 0)
        similarities[word, rule] = cosine(self._model.vectors, rows[word], forms[word, rule])
        return similarities

    def _coordinates(self, rows: Ints) -> Floats:
        """Unit vectors. Long ones have adjacent coordinates summed, to bound the ridge's size."""
        unit = self._model.vectors.unit(rows)
        step = -(-unit.shape[1] // _MOST_COORDINATES)
        return np.add.reduceat(unit, np.arange(0, unit.shape[1], step), axis=1)

    def _words(self, rows: Ints) -> list[str]:
        return [self._model.words[row] for row in rows.tolist()]

    def _rows(self, words: list[str]) -> Ints:
        known = self._model.vocabulary.rows
        return np.array([known.get(word, -1) for word in words], np.intp)


def suffix_rules(model: Model, frequencies: Frequencies) -> list[SuffixRule]:
    common = (model.words[row] for row in frequencies.order[:_RULE_WORDS])
    return learn_rules(word for word in common if word.isalpha())


def needs_no_vectors(name: str) -> bool:
    """Whether a feature comes from spellings and their frequencies alone."""
    return name.startswith(("frequency/", "spelling/", "word/")) and not any(
        part in name for part in ("similarity", "length", "centrality")
    )


def _affixes(words: list[str]) -> Floats:
    hashed = np.zeros((len(words), _AFFIX_BUCKETS), np.float32)
    for row, word in enumerate(map(str.lower, words)):
        for affix in (f"^{word[:2]}", f"^{word[:3]}", *(f"{word[-n:]}$" for n in (1, 2, 3, 4))):
            hashed[row, zlib.crc32(affix.encode()) % _AFFIX_BUCKETS] += 0.3
    return hashed


def _at(values: Floats, rows: Ints) -> Floats:
    return np.where(rows >= 0, values[rows], np.nan)
