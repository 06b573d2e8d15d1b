"""Projections of words, and plots of them and of clusterings."""
