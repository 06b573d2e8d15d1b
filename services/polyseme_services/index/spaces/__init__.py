"""What topology and dimension are measured on: a model's words, or a cloud of points."""
