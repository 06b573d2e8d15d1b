"""The limits on which words get senses, and on how much text a call about senses may carry."""

FEWEST_USES = 20
"""A word that a text has less often than this gets no senses."""
MOST_WORDS = 100_000
"""Only so many of the most frequent words get senses."""
LONGEST_PHRASE = 6
"""The most words in a phrase that is found in running text."""

MAX_LABEL_LENGTH = 200
MAX_DEFINITION_LENGTH = 2_000
MAX_EXAMPLE_LENGTH = 2_000
MAX_EXAMPLES = 1_000
"""The most examples that a user may give one sense."""
MAX_GLOSSARY_ROWS = 300_000

MAX_TEXT_LENGTH = 500_000
MAX_TEXTS_LENGTH = 1_000_000
MAX_GROUPED_SENTENCES = 5_000
