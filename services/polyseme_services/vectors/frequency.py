"""How frequent a model's words are, from whatever evidence the model has."""

from functools import cached_property

import numpy as np

from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.text.language import general_frequencies, in_frequency_order
from polyseme_services.vectors.model import Model

_FLOOR = 1e-3  # Per million: below the rarest word that wordfreq knows.
_SMOOTHING = 1e-3


class Frequencies:
    """An imported file may have no counts, and its rows need not be in frequency order."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def per_million(self) -> Floats:
        """In the training text or else in the language in general; NaN where neither is known."""
        if self._model.counts is None:
            return np.where(self._general > 0, self._general, np.nan)
        return 1e6 * self._model.counts / self._model.manifest["tokens"]

    @cached_property
    def log_general(self) -> Floats:
        """In the language in general, whatever the word's case."""
        return np.log(self._general + _FLOOR)

    @cached_property
    def log_own(self) -> Floats:
        """In the training text, up to a constant: from counts, or from rank by Zipf's law."""
        if self._model.counts is not None:
            return np.log(self.per_million + _FLOOR)
        if in_frequency_order(self._model.words) or not self._general.any():
            return -np.log1p(np.arange(len(self._model)))
        # Of several spellings, the lower-case one is usually the frequent one.
        return self.log_general - [word != word.lower() for word in self._model.words]

    @property
    def both_logs(self) -> Floats:
        """The two as columns: what a baseline of frequency alone knows."""
        return np.column_stack([self.log_own, self.log_general])

    @cached_property
    def shares(self) -> Floats:
        """Each word's share of running text. They add up to one."""
        weights = np.exp(self.log_own)
        return weights / weights.sum()

    def sif_weights(self, smoothing: float = _SMOOTHING) -> Floats:
        """Each word's weight in a text: smooth inverse frequency (Arora, Liang and Ma 2017)."""
        return smoothing / (smoothing + self.shares)

    @cached_property
    def order(self) -> Ints:
        """The rows, most frequent first."""
        return np.argsort(-self.log_own, kind="stable")

    @cached_property
    def _general(self) -> Floats:
        shares = general_frequencies(self._model.manifest["language"])
        return 1e6 * np.array([shares.get(word.casefold(), 0) for word in self._model.words])
