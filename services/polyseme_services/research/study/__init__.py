"""The studies of Triki's thesis, repeated on any models, as one report."""
