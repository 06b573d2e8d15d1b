"""Intrinsic dimension, local and global."""
