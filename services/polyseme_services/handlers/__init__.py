"""What the handlers of all services share: their base class, and the reading of requests."""
