"""The corpus service: text as shards of token ids, with its phrases, examples and collocations."""
