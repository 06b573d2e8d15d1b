"""A word's sentences, sense by sense."""
