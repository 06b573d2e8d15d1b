"""Unpacking zip and tar archives into the documents that they hold."""
