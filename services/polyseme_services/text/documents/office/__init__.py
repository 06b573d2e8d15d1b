"""Readers of documents that are zip files of XML parts: office files and e-books."""
