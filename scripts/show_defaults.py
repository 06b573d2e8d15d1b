"""An extension of Griffe, by which the API reference shows `model="starter"` for `model=MODEL`."""

import inspect
from pkgutil import resolve_name
from typing import Any

import griffe


class ShowDefaults(griffe.Extension):
    """Replaces the expression of each default in a signature by its value."""

    def on_function(self, *, func: griffe.Function, **_: Any) -> None:
        """Read the function's defaults from the imported function itself."""
        for parameter in func.parameters if func.lineno else ():  # Not a dataclass's __init__.
            if isinstance(parameter.default, griffe.Expr):
                imported = inspect.signature(resolve_name(func.path))
                parameter.default = repr(imported.parameters[parameter.name].default)
