"""A user's points: the files that hold them, and the space in which they are measured."""
