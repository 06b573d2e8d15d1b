"""Long work, with an id, progress, cancellation and a durable record."""
