"""Neighbourhoods of words and of points, and surveys that measure many of them."""
