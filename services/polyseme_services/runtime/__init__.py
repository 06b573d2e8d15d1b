"""What every service runs on: the store, jobs, and Ray. It knows nothing of words or models."""
