"""Word vectors: their files, their storage and their neighbours."""
