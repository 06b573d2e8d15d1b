"""Words, sentences and languages, and the reading of documents."""
