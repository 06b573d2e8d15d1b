"""Reading a bare matrix of vectors, and the list of words that belongs to its rows."""
