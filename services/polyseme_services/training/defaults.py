"""The training settings that suit a corpus of a given size."""

from typing import Any

from polyseme.settings import TrainingSettings

_LARGE_CORPUS_TOKENS = 50_000_000
_MOST_DEFAULT_EPOCHS = 50
_HIGHEST_DEFAULT_SAMPLE = 1e-3
_FEWEST_THINNED_TOKENS = 1_000
"""In a shorter text every word counts as frequent, so that thinning would leave next to nothing."""


def settings_for_corpus(tokens: int, **chosen: Any) -> TrainingSettings:
    """Complete the settings that a user has `chosen` with defaults for a corpus of `tokens` tokens.

    The usual defaults suit 50 million tokens or more, and would learn little from a small text.
    Such a text gets more epochs, so that about as many tokens pass. Its frequent words are thinned
    from the same number of occurrences as in a large text, which is a higher `sample`.
    """
    usual = TrainingSettings()
    shortfall = max(_LARGE_CORPUS_TOKENS / tokens, 1)
    scaled: dict[str, Any] = {
        "epochs": min(max(usual.epochs, round(shortfall)), _MOST_DEFAULT_EPOCHS),
        "sample": min(usual.sample * shortfall, _HIGHEST_DEFAULT_SAMPLE),
        # As in the original word2vec: a window of CBOW makes one prediction, not several.
        "learning_rate": usual.learning_rate * (2 if chosen.get("algorithm") == "cbow" else 1),
    }
    if tokens < _FEWEST_THINNED_TOKENS:
        scaled["sample"] = 0
    return TrainingSettings(**scaled | chosen)
