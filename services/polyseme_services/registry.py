"""Which class answers each proto service. A service is imported only when it is first needed."""

from pathlib import Path
from pkgutil import resolve_name

from polyseme.api import SERVICES
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.compute import Compute

_IN_ANOTHER_PACKAGE = {
    "store": "catalogue.service:StoreService",
    "corpus": "senses.concordance.service:CorpusServiceWithSenses",
    "polysemy": "research.service:PolysemyServiceWithThesis",
}


def load_service(name: str, home: Path, compute: Compute, is_local: bool = False) -> Service:
    """Create the service that the proto file `name` describes, on the store in `home`.

    As a rule, the class is in the package of the same name: `index.proto` is answered by
    `IndexService` in `index/service.py`. `is_local` says that the caller is in this process.
    """
    place = _IN_ANOTHER_PACKAGE.get(name, f"{name}.service:{SERVICES[name].name}")
    return resolve_name(f"polyseme_services.{place}")(home, compute, is_local)
