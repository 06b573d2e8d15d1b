"""Reading the files in which each vector follows its word, as in word2vec, GloVe and fastText."""
