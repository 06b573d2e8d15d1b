"""Finding senses by grouping uses: those of a corpus's terms, or those in a user's sentences."""
