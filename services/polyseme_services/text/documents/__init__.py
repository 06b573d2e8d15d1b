"""Readers that extract prose from plain text, Markdown, HTML, records and Wikipedia dumps."""
