"""What the SDK returns. Each class has the fields of the proto message of the same name."""

import pkgutil
from importlib import import_module

from polyseme.results.base import Result

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

RESULT_CLASSES: dict[str, type] = {kind.__name__: kind for kind in Result.__subclasses__()}
"""Every result class of this package, by its name."""
