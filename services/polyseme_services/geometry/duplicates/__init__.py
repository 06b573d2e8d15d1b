"""Telling which points are copies of one another, exactly or but for rounding."""
