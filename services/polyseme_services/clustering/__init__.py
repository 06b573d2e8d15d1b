"""Clusterings of words: the algorithms, their scores, and the search among them."""
