"""The lemmas of inflected words in some fifty languages, from simplemma's dictionaries."""

from collections.abc import Callable
from functools import cache

_SIMPLEMMA_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs", "fil": "tl"}


@cache
def lemmatiser(language: str) -> Callable[[str], str]:
    """Return a function from a lower-case word to its lower-case lemma: "häusern" to "haus".

    It returns the word itself if it knows no other lemma, or does not know the language.
    """
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if (code := _SIMPLEMMA_CODES.get(language, language)) not in SUPPORTED_LANGUAGES:
        return str
    # The usual dictionaries take up to 400 MB for a language, in every process.
    return lambda word: simplemma.lemmatize(word, code, low_memory=True).lower()
