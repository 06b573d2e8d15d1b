"""Encoders, which turn a word in its sentence into a vector."""
