"""What the explorer page shows: a word among its neighbours, and the whole vocabulary."""
