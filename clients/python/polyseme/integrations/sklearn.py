"""A scikit-learn transformer that puts senses in the place of ambiguous words."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin

from polyseme import Disambiguation, InvalidArgumentError
from polyseme.integrations.texts import uses_in
from polyseme.settings import MODEL


class SenseTagger(TransformerMixin, BaseEstimator):
    """Turns texts into texts of sense-tagged tokens, for a vectoriser such as `TfidfVectorizer`.

    A word with the sense "bass#2" becomes "bass_2", which a vectoriser keeps as one token. A word
    whose sense is not decided stays as it is. Nothing is learned, so `fit` is not needed.

    Args:
        model: The name of Polyseme's model.
        keep_words: Whether each word stays before its sense's token, so that it still matches its
            other senses in part.
        encoder: The encoder that reads the sentences, or "" for the model's usual one.
        url: The gateway's address, as `Client` takes it. Its key comes from POLYSEME_API_KEY.
    """

    def __init__(
        self,
        model: str = MODEL,
        *,
        keep_words: bool = False,
        encoder: str = "",
        url: str | None = None,
    ) -> None:
        self.model, self.keep_words, self.encoder, self.url = model, keep_words, encoder, url

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Return the transformer as it is."""
        return self

    def transform(self, X: Iterable[str]) -> list[str]:
        """Return each text with its ambiguous words and phrases tagged.

        Raises:
            InvalidArgumentError: `X` is one text or a table, or holds something other than texts.
        """
        if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
            raise InvalidArgumentError(
                '`X` must be a list of texts. Of a table, give the column itself: table["text"].'
            )
        found = uses_in(texts := list(X), self.url, self.model, self.encoder)
        return [self._tagged(text, uses) for text, uses in zip(texts, found, strict=True)]

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Return the names as they are, since a text stays a text."""
        return input_features

    def __sklearn_tags__(self) -> Any:
        """Tell scikit-learn that the input is a list of texts, and that no fit is needed."""
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.requires_fit = True, False, False
        return tags

    def _tagged(self, text: str, uses: Sequence[Disambiguation]) -> str:
        """Write the token of each decided use into a text."""
        parts, done = [], 0
        for use in (one for one in uses if one.decided):
            before = f"{text[done : use.end]} " if self.keep_words else text[done : use.start]
            parts += [before, re.sub(r"\W", "_", use.sense.id)]
            done = use.end
        return "".join([*parts, text[done:]])
