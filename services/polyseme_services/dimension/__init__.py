"""Local intrinsic dimension."""
