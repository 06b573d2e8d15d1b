"""The limits on how much text a call about senses may carry."""

MAX_TEXT_LENGTH = 500_000
MAX_TEXTS_LENGTH = 1_000_000
MAX_GROUPED_SENTENCES = 5_000
