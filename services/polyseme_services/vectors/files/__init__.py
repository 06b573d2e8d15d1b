"""Reading and writing the vector files of word2vec, GloVe and fastText."""
