"""Readers of text with markup: HTML, Markdown, wiki markup and XML."""
