"""What the calls have in common: the connection, batches and surveys."""
