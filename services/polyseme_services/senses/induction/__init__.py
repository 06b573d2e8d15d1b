"""Grouping sentences by what a word means in them, with no list of senses to choose from."""
