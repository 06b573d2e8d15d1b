"""The stored list of each word's senses."""
