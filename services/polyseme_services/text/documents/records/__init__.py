"""Readers of files of records, such as tables and JSON, of which one field holds prose."""
