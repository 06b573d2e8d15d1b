"""The private folder in which finished work is published, and uploads and exports wait."""
