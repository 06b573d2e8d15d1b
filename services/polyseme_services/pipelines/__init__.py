"""The services chained as jobs."""
