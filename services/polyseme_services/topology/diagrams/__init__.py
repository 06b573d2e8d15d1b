"""The calls about whole persistence diagrams."""
