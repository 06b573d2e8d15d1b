"""Finding a word's senses as the parts of its one static vector."""
