"""Clusterings of words, their validation, projections and plots."""
