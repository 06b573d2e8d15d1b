"""Word vectors from token shards."""
