"""Predicting how many senses a dictionary would list."""
