"""Scoring vectors on analogies and on people's ratings of similarity."""
