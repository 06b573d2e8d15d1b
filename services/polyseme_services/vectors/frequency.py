"""Estimating how frequent a model's words are, from whatever evidence the model has."""

from functools import cached_property

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.text.language import general_frequencies, in_frequency_order
from polyseme_services.vectors.model import Model

_LOWEST_PER_MILLION = 1e-3  # Below the rarest word that wordfreq knows.
_SIF_SMOOTHING = 1e-3


class Frequencies:
    """The frequencies of a model's words, as arrays with one entry for each row.

    An imported model may have no counts, and its rows need not be in frequency order. The estimates
    then come from the rank of a row, or from wordfreq's figures for the language.
    """

    def __init__(self, model: Model) -> None:
        self._model, self._words = model, model.vocabulary.unmarked.words

    @cached_property
    def per_million(self) -> Floats:
        """Each word's occurrences in a million words of the training text.

        A model without counts gets those in the language in general, and NaN for an unlisted word.
        """
        if self._model.counts is None:
            return np.where(self._general_per_million > 0, self._general_per_million, np.nan)
        return 1e6 * self._model.counts / self._model.manifest["tokens"]

    @cached_property
    def log_general(self) -> Floats:
        """The log of each word's frequency per million in the language in general, in any case."""
        return np.log(self._general_per_million + _LOWEST_PER_MILLION)

    @cached_property
    def log_own(self) -> Floats:
        """The log of each word's frequency in the model's own training text, up to a constant.

        It comes from the counts if there are any, and otherwise from the row's rank by Zipf's law.
        If the rows are not in frequency order either, the frequency in the language stands in.
        """
        if self._model.counts is not None:
            return np.log(self.per_million + _LOWEST_PER_MILLION)
        if in_frequency_order(self._words) or not self._general_per_million.any():
            return -np.log1p(np.arange(len(self._model)))
        # Of several spellings, the lower-case one is usually the frequent one.
        return self.log_general - [word != word.lower() for word in self._words]

    @property
    def both_logs(self) -> Floats:
        """`log_own` and `log_general` as columns, shape (words, 2).

        These are the features of a baseline that knows only frequency.
        """
        return np.column_stack([self.log_own, self.log_general])

    @cached_property
    def shares(self) -> Floats:
        """Each word's estimated share of running text. The shares add up to one."""
        weights = np.exp(self.log_own)
        return weights / weights.sum()

    def sif_weights(self, smoothing: float = _SIF_SMOOTHING) -> Floats:
        """Return each word's weight in an average over a text, which is low for frequent words.

        This is smooth inverse frequency (Arora, Liang and Ma 2017): a / (a + p), where a is
        `smoothing` and p the word's share of running text. The shape is (words,).
        """
        return smoothing / (smoothing + self.shares)

    @cached_property
    def order(self) -> Ints:
        """The model's rows, sorted from the most frequent word to the rarest."""
        return np.argsort(-self.log_own, kind="stable")

    @cached_property
    def _general_per_million(self) -> Floats:
        """Each word's frequency per million according to wordfreq, or 0 if it is not listed."""
        shares = general_frequencies(self._model.manifest["language"])
        return 1e6 * np.array([shares.get(word.casefold(), 0) for word in self._words])
