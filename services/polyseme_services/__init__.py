"""Polyseme's services: the mathematics, and the handlers that expose it."""
