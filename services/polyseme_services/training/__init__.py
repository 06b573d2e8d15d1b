"""The training service: word2vec on a corpus's shards, on CPUs or GPUs."""
