"""Changing a model's senses by hand. Each edit makes a revision of its inventory."""
