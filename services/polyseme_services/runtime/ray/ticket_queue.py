"""A queue of threads, which each go on only when those before them have left."""

import threading


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets: list[str] = []

    def join(self, ticket: str) -> None:
        with self._changed:
            self._tickets.append(ticket)

    def wait(self, ticket: str, seconds: float) -> bool:
        """Wait up to `seconds` for the ticket to be first, and return whether it is."""
        with self._changed:
            return self._changed.wait_for(lambda: self._tickets[0] == ticket, seconds)

    def leave(self, ticket: str) -> None:
        """Give up a place, whether or not it is the first. Leaving twice does no harm."""
        with self._changed:
            self._tickets = [other for other in self._tickets if other != ticket]
            self._changed.notify_all()
