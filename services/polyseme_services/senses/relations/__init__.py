"""The words that a dictionary relates to a word, or to one of its senses."""
