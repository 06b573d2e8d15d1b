"""Reading the files in which each vector comes with its word: word2vec's, GloVe's and fastText's."""
