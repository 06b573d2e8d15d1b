"""What the ways of typing one word have in common."""

import unicodedata


def folded(word: str) -> str:
    """Whatever its case and spacing."""
    return tidy(word).lower()


def tidy(word: str) -> str:
    return "_".join(unicodedata.normalize("NFC", word).split())
