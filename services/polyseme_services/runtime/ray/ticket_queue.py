"""A queue that lets threads go on in the order in which they joined."""

import threading


class TicketQueue:
    """A first-come, first-served queue, in which each thread is known by a unique ticket."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets: list[str] = []

    def join(self, ticket: str) -> None:
        """Put a ticket at the end of the queue."""
        with self._changed:
            self._tickets.append(ticket)

    def wait(self, ticket: str, seconds: float) -> bool:
        """Wait up to `seconds` for the ticket to be first, and return whether it is."""
        with self._changed:
            return self._changed.wait_for(lambda: self._tickets[0] == ticket, seconds)

    def leave(self, ticket: str) -> None:
        """Take a ticket out of the queue, wherever it stands. Doing so twice does no harm."""
        with self._changed:
            self._tickets = [other for other in self._tickets if other != ticket]
            self._changed.notify_all()
