"""The store service, which lists and deletes models and corpora, and follows jobs and files."""
