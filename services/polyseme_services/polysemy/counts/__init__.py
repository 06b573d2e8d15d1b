"""Predicting how many senses a dictionary gives a word: features, fitting and scores."""
