"""Reading and writing files of word vectors: word2vec's, GloVe's, fastText's, and matrices."""
