"""Topological polysemy."""
