"""The calls about models and corpora: making them, and managing those that are stored."""
