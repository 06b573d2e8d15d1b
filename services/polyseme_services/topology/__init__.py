"""Topological polysemy, Geometric Anomaly Detection and persistence diagrams."""
