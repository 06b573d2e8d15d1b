"""The forms in which people keep text."""
