"""Telling which words mean something else in one model than in another."""
