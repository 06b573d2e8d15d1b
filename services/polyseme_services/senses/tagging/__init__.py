"""Tagging the words of many documents with their senses, as a job."""
