"""A model's words and vectors: their files, and the search for nearest neighbours."""
