"""Choosing the sense that a word has in a sentence, whatever the senses' origin."""
