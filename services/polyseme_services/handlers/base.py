"""What every service is given, and how a call finds its handler."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from google.protobuf.message import Message

from polyseme.api import Method
from polyseme.errors import PolysemeError
from polyseme_services.handlers.shelves import STORE_FOLDERS, corpus_shelf, model_shelf
from polyseme_services.runtime.calls import CALL
from polyseme_services.runtime.compute import Compute
from polyseme_services.runtime.errors import public_error
from polyseme_services.runtime.jobs.queue import Jobs
from polyseme_services.runtime.store.files import Files
from polyseme_services.runtime.store.privacy import create_store, make_store_private
from polyseme_services.runtime.store.shelves import read_consistently, recording_links

_MAX_SUBJECT = 50
"""The most characters of a request's name or model that a job's record keeps."""


class Service:
    """The base class of the services, which gives them the store, its jobs and their compute.

    A subclass has one method for each RPC of its proto service, from request to response.
    """

    def __init__(self, home: Path, compute: Compute, is_local: bool = False) -> None:
        """Open the store in `home`. Jobs will run on `compute`.

        `is_local` says that the caller is in this process, and not behind a gateway.
        """
        make_store_private(home, STORE_FOLDERS)
        self.home = home
        self.is_local = is_local
        self.models = model_shelf(home)
        self.corpora = corpus_shelf(home)
        self.files = Files(home / "files")
        self.compute = compute
        self.jobs = Jobs(home / "jobs", self.files, compute)

    def warm_up(self) -> None:
        """Load what the first call would wait for. A replica does this before it takes calls."""

    def handle(self, method: Method, request: Message) -> Message:
        """Call this service's handler for `method` with a request, and return its response.

        A handler that only reads is repeated if what it read was replaced meanwhile. For any other,
        the store's folders are created first. Every failure is raised as a `PolysemeError`.
        """
        subject = getattr(request, "name", "") or getattr(request, "model", "")
        call = replace(CALL.get(), method=method.descriptor.name, subject=subject[:_MAX_SUBJECT])
        handler, token = partial(getattr(self, method.handler), request), CALL.set(call)
        try:
            if method.only_reads:
                return read_consistently(handler)
            create_store(self.home, STORE_FOLDERS)
            with recording_links():
                return handler()
        except PolysemeError:
            raise
        except Exception as error:
            raise public_error(error) from error
        finally:
            CALL.reset(token)
