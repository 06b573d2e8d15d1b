"""Turning users' files into prose. `detection` chooses a file's reader, and `reading` runs it."""
